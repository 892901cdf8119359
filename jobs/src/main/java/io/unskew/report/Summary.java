package io.unskew.report;

import io.unskew.catalog.Locations;
import io.unskew.plan.JobPlan;
import io.unskew.run.RunReport;
import io.unskew.table.BadRows;
import io.unskew.table.Destination;
import io.unskew.table.OneFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The few lines that end a run: each job's hot keys and reducer balance, then what was written. */
public final class Summary {
    private static final int KEYS_SHOWN = 3;
    private static final int KEY_LENGTH = 40;

    private Summary() {}

    public static List<String> lines(RunReport report, BadRows.Policy badRows) {
        List<String> lines = new ArrayList<>();
        for (RunReport.Job job : report.jobs()) {
            if (job.reducerRows().size() > 1) {
                lines.add(balance(job));
                hotKeys(job.plan().hotKeys()).ifPresent(lines::add);
            }
        }
        if (report.badRows() > 0) {
            lines.add(Units.count(report.badRows(), "bad row") + fateOfBadRows(report, badRows));
        }
        Duration time = report.phases().stream().map(RunReport.Phase::time).reduce(Duration.ZERO, Duration::plus);
        for (RunReport.Output output : report.outputs()) {
            lines.add(written(output) + " in " + Units.time(time));
        }
        return lines;
    }

    private static String balance(RunReport.Job job) {
        String line = job.plan().name() + ": " + Units.count(job.reducerRows().size(), "reducer") + ", the busiest got "
                + Units.times(Balance.busiestOverMean(job.reducerRows())) + " the mean";
        List<Long> plain = job.plan().plainRows();
        return plain.isEmpty() ? line : line + " (plain hashing: " + Units.times(Balance.busiestOverMean(plain)) + ")";
    }

    private static Optional<String> hotKeys(List<JobPlan.HotKey> keys) {
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        String hottest = keys.stream()
                .sorted(Comparator.comparingDouble(JobPlan.HotKey::share).reversed())
                .limit(KEYS_SHOWN)
                .map(key -> Printable.shortened(key.key(), KEY_LENGTH) + " (" + Units.percent(key.share()) + ", "
                        + Units.count(key.slices(), "slice") + ")")
                .collect(Collectors.joining(", "));
        String rest = keys.size() > KEYS_SHOWN ? " and " + Units.number(keys.size() - KEYS_SHOWN) + " more" : "";
        return Optional.of("  hot keys: " + hottest + rest);
    }

    private static String fateOfBadRows(RunReport report, BadRows.Policy policy) {
        if (policy == BadRows.Policy.NULL) {
            return " read with nulls";
        }
        boolean kept = report.outputs().stream().anyMatch(output -> output.destination() instanceof Destination.Folder);
        return kept ? " set aside in the output's _rejected" : " skipped; only a folder as --output keeps them";
    }

    private static String written(RunReport.Output output) {
        String rows = Units.count(output.rows(), "row");
        return switch (output.destination()) {
            case Destination.Client(OneFile file) ->
                rows + " written to " + Locations.display(file.path()) + guarded(file);
            case Destination.Client _ -> rows;
            case Destination.Folder folder ->
                rows + " written to " + Locations.display(folder.table().location()) + " ("
                        + Units.count(output.files(), "file") + ", " + Units.bytes(output.bytes()) + ")";
        };
    }

    private static String guarded(OneFile file) {
        return file.guardedCells() == 0
                ? ""
                : " (" + Units.count(file.guardedCells(), "cell") + " guarded with a leading apostrophe;"
                        + " --write formulas=keep leaves formulas as they are)";
    }
}
