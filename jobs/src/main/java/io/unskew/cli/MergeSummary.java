package io.unskew.cli;

import io.unskew.merge.MergeReport;
import io.unskew.plan.JobPlan;
import io.unskew.report.Units;
import io.unskew.run.RunReport;
import io.unskew.table.Table;
import java.util.ArrayList;
import java.util.List;

/** Puts what a merge did, or would do, into words. */
final class MergeSummary {
    private MergeSummary() {}

    static List<String> plan(MergeReport report) {
        List<String> lines = new ArrayList<>();
        for (MergeReport.Folder folder : report.folders()) {
            lines.add("%s: %s -> %s"
                    .formatted(
                            folder.name().isEmpty() ? "." : folder.name(),
                            size(folder.replaced()),
                            Units.count(folder.written().files(), "file")));
        }
        lines.add(
                report.folders().isEmpty()
                        ? nothing(report)
                        : "Would merge %s into %s. Files of different layouts stay apart, so there may be more."
                                .formatted(
                                        size(report.before()),
                                        Units.count(report.after().files(), "file")));
        lines.addAll(left(report));
        return lines;
    }

    static List<String> result(MergeReport report) {
        List<String> lines = new ArrayList<>();
        lines.add(
                report.folders().isEmpty()
                        ? nothing(report)
                        : String.join(
                                "",
                                "Merged ",
                                Units.count(report.folders().size(), "folder"),
                                ". Before: ",
                                size(report.before()),
                                ". After: ",
                                size(report.after()),
                                "."));
        lines.addAll(left(report));
        return lines;
    }

    static RunReport asRun(Table table, Table written, MergeReport report, List<RunReport.Phase> phases) {
        JobPlan.Input input = new JobPlan.Input(
                table.name(),
                report.before().files(),
                report.before().bytes(),
                table.schema().names(),
                table.schema().size(),
                "");
        JobPlan.Step step = new JobPlan.Step(JobPlan.Side.MAP, "join small files into " + size(report.after()), "");
        JobPlan plan = new JobPlan(
                "merge", 0, List.of(input), List.of(written.name()), List.of(step), List.of(), List.of(), List.of());
        return new RunReport(
                List.of(new RunReport.Job(plan, 0, report.rows(), List.of(), List.of(), 0, 0, 0)),
                List.of(),
                phases,
                0);
    }

    private static String nothing(MergeReport report) {
        return "Nothing to merge among " + size(report.before()) + ".";
    }

    private static List<String> left(MergeReport report) {
        List<String> lines = new ArrayList<>();
        if (report.recent() > 0) {
            lines.add("Left as open or recent: " + Units.count(report.recent(), "file") + ".");
        }
        if (report.changed() > 0) {
            lines.add("Left for the next run, since files changed during this one: "
                    + Units.count(report.changed(), "file") + ".");
        }
        return lines;
    }

    private static String size(MergeReport.Size size) {
        return Units.count(size.files(), "file") + " (" + Units.bytes(size.bytes()) + ")";
    }
}
