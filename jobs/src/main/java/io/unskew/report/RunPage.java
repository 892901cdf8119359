package io.unskew.report;

import io.unskew.plan.JobPlan;
import io.unskew.run.RunReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What a run did, or under {@code --explain} would do, as a page. */
public final class RunPage {
    private static final int KEYS_SHOWN = 50;

    private final List<Page.Part> parts = new ArrayList<>();

    private RunPage() {}

    public static List<Page.Part> parts(RunReport run) {
        RunPage page = new RunPage();
        if (run.jobs().isEmpty()) {
            page.parts.add(new Page.Text("No job was needed."));
            return page.parts;
        }
        if (run.phases().isEmpty()) {
            page.parts.add(new Page.Text("This is the plan. Nothing has run."));
        } else {
            page.headline(run);
        }
        page.parts.add(new Page.Heading("Jobs"));
        page.parts.add(
                new Page.Diagram(run.jobs().stream().map(RunReport.Job::plan).toList()));
        for (int index = 0; index < run.jobs().size(); index++) {
            page.parts.add(new Page.Heading(Explanation.heading(
                    run.jobs().get(index).plan(), index, run.jobs().size())));
            page.job(run.jobs().get(index));
        }
        page.phases(run);
        return page.parts;
    }

    private void headline(RunReport run) {
        List<Page.Figure> figures = new ArrayList<>();
        figures.add(new Page.Figure(
                brief(time(run)), "for " + Units.count(run.jobs().size(), "job")));
        if (!run.outputs().isEmpty()) {
            figures.add(new Page.Figure(
                    Units.number(run.outputs().stream()
                            .mapToLong(RunReport.Output::rows)
                            .sum()),
                    "rows out"));
        }
        run.jobs().stream()
                .map(RunReport.Job::reducerRows)
                .filter(rows -> rows.size() > 1)
                .max(Comparator.comparing(Collections::max))
                .ifPresent(rows -> figures.add(
                        new Page.Figure(Units.times(Balance.busiestOverMean(rows)), "busiest reducer / mean")));
        figures.add(new Page.Figure(
                Units.bytes(run.jobs().stream()
                        .mapToLong(RunReport.Job::spilledBytes)
                        .sum()),
                "spilled"));
        figures.add(new Page.Figure(Units.number(run.badRows()), "rejected or bad rows"));
        parts.add(new Page.Figures(figures));
    }

    private void job(RunReport.Job job) {
        JobPlan plan = job.plan();
        if (job.mappers() > 0) {
            parts.add(new Page.Text(measured(job)));
        }
        List<Page.Series> series = Stream.of(
                        new Page.Series("Plain hashing, predicted", "plain", plan.plainRows()),
                        new Page.Series("Planned", "planned", plan.plannedRows()),
                        new Page.Series("Measured", "measured", job.reducerRows()))
                .filter(each -> each.rows().size() > 1)
                .toList();
        if (!series.isEmpty()) {
            parts.add(new Page.Loads(series));
        }
        hotKeys(plan.hotKeys());
        parts.add(new Page.Entries(Explanation.entries(plan, List.of())));
    }

    private static String measured(RunReport.Job job) {
        String text = Units.count(job.mappers(), "mapper") + " read " + Units.count(job.rowsRead(), "row");
        if (!job.reducerMillis().isEmpty()) {
            text += " and shuffled " + Units.bytes(job.shuffledBytes()) + " in "
                    + Units.count(job.shuffledBlocks(), "block") + ". The slowest reducer took "
                    + brief(Duration.ofMillis(Collections.max(job.reducerMillis())));
        }
        return text + ". " + (job.spilledBytes() == 0 ? "Nothing" : Units.bytes(job.spilledBytes()))
                + " spilled to disk.";
    }

    private void hotKeys(List<JobPlan.HotKey> keys) {
        if (keys.isEmpty()) {
            return;
        }
        double most = keys.stream().mapToDouble(JobPlan.HotKey::share).max().orElse(1);
        parts.add(new Page.Grid(
                "hot key",
                List.of("share", "rows, about", "slices", "table"),
                keys.stream()
                        .limit(KEYS_SHOWN)
                        .map(key -> new Page.Row(
                                key.key(),
                                key.share() == 0 ? 0 : key.share() / most,
                                List.of(
                                        Amounts.share(key.share()),
                                        Amounts.rough((double) key.rows()),
                                        Units.number(key.slices()),
                                        Printable.fitted(key.table(), 30))))
                        .toList()));
        if (keys.size() > KEYS_SHOWN) {
            parts.add(new Page.Text("And " + Units.count(keys.size() - KEYS_SHOWN, "more hot key")
                    + ". A .json report lists them all."));
        }
    }

    private void phases(RunReport run) {
        if (run.phases().isEmpty()) {
            return;
        }
        double all = (double) Math.max(1, time(run).toNanos());
        parts.add(new Page.Heading("Time"));
        parts.add(new Page.Grid(
                "phase",
                List.of("time", "share"),
                run.phases().stream()
                        .map(phase -> {
                            double share = phase.time().toNanos() / all;
                            return new Page.Row(
                                    phase.name(), share, List.of(brief(phase.time()), Units.percent(share)));
                        })
                        .toList()));
    }

    private static String brief(Duration time) {
        return time.toSeconds() == 0 ? time.toMillis() + " ms" : Units.time(time);
    }

    private static Duration time(RunReport run) {
        return run.phases().stream().map(RunReport.Phase::time).reduce(Duration.ZERO, Duration::plus);
    }
}
