package io.unskew.report;

import io.unskew.plan.JobPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** A plan as {@code --explain} prints it: each job with its inputs, steps, hot keys and the reason for each choice. */
public final class Explanation {
    private static final int KEYS_SHOWN = 20;
    private static final int KEY_WIDTH = 60;

    private Explanation() {}

    public static List<String> lines(List<JobPlan> jobs) {
        if (jobs.isEmpty()) {
            return List.of("No job is needed.");
        }
        List<Page.Part> parts = new ArrayList<>();
        for (int index = 0; index < jobs.size(); index++) {
            JobPlan job = jobs.get(index);
            parts.add(new Page.Heading(heading(job, index, jobs.size())));
            parts.add(new Page.Entries(entries(job, shuffle(job))));
        }
        return TextPage.lines(parts);
    }

    static String heading(JobPlan job, int index, int jobs) {
        return "Job " + (index + 1) + " of " + jobs + ": " + job.name() + " (" + reducers(job) + ")";
    }

    static String reducers(JobPlan job) {
        return job.reducers() == 0 ? "map only" : Units.count(job.reducers(), "reducer");
    }

    /** An input with no bytes is the result of a job that has not run. */
    static String size(JobPlan.Input input) {
        return input.bytes() == 0 ? "" : Units.count(input.files(), "file") + ", " + Units.bytes(input.bytes());
    }

    /** @param shuffle what to say between the mappers' steps and the reducers' */
    static List<Page.Entry> entries(JobPlan job, List<Page.Entry> shuffle) {
        return Stream.of(
                        job.inputs().stream().map(Explanation::read),
                        steps(job, JobPlan.Side.MAP),
                        shuffle.stream(),
                        steps(job, JobPlan.Side.REDUCE),
                        job.outputs().stream().map(output -> new Page.Entry("write", output, List.of())))
                .flatMap(Function.identity())
                .toList();
    }

    private static Page.Entry read(JobPlan.Input input) {
        List<String> details = new ArrayList<>();
        if (input.columns().size() < input.tableColumns()) {
            String names = input.columns().isEmpty() ? "" : ": " + String.join(", ", input.columns());
            details.add("pruned to " + input.columns().size() + " of " + Units.count(input.tableColumns(), "column")
                    + names);
        }
        if (!input.filter().isEmpty()) {
            details.add("filter pushed down: " + input.filter());
        }
        return new Page.Entry("read", input.name() + (size(input).isEmpty() ? "" : " (" + size(input) + ")"), details);
    }

    private static Stream<Page.Entry> steps(JobPlan job, JobPlan.Side side) {
        return job.steps().stream()
                .filter(step -> step.side() == side)
                .map(step -> new Page.Entry(
                        side.name().toLowerCase(Locale.ROOT),
                        step.action(),
                        step.reason().isEmpty() ? List.of() : List.of("why: " + step.reason())));
    }

    private static List<Page.Entry> shuffle(JobPlan job) {
        List<Page.Entry> entries = new ArrayList<>();
        for (JobPlan.HotKey key :
                job.hotKeys().subList(0, Math.min(job.hotKeys().size(), KEYS_SHOWN))) {
            entries.add(new Page.Entry("hot key", hotKey(key), List.of()));
        }
        if (job.hotKeys().size() > KEYS_SHOWN) {
            entries.add(new Page.Entry(
                    "", "and " + Units.count(job.hotKeys().size() - KEYS_SHOWN, "more hot key"), List.of()));
        }
        if (job.plannedRows().size() > 1) {
            String planned = "the busiest reducer should get " + Units.times(Balance.busiestOverMean(job.plannedRows()))
                    + " the mean";
            String plain = job.plainRows().isEmpty()
                    ? ""
                    : "; with plain hashing, " + Units.times(Balance.busiestOverMean(job.plainRows()));
            entries.add(new Page.Entry("balance", planned + plain, List.of()));
        }
        return entries;
    }

    private static String hotKey(JobPlan.HotKey key) {
        String rows = key.rows() == 0
                ? "named, but not in the sample"
                : "about " + Amounts.rough((double) key.rows()) + " rows (" + Units.percent(key.share()) + ")";
        return Printable.fitted(key.key(), KEY_WIDTH) + " in " + key.table() + ": " + rows + ", "
                + (key.slices() == 1 ? "kept whole" : "cut into " + Units.count(key.slices(), "slice"));
    }
}
