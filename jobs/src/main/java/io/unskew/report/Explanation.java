package io.unskew.report;

import io.unskew.plan.JobPlan;
import java.util.ArrayList;
import java.util.List;

/** A plan as {@code --explain} prints it: each job with its inputs, steps, hot keys and the reason for each choice. */
public final class Explanation {
    private static final int KEYS_SHOWN = 20;
    private static final int KEY_LENGTH = 60;

    private Explanation() {}

    public static List<String> lines(List<JobPlan> jobs) {
        List<String> lines = new ArrayList<>();
        if (jobs.isEmpty()) {
            lines.add("No job is needed.");
        }
        for (int index = 0; index < jobs.size(); index++) {
            JobPlan job = jobs.get(index);
            if (index > 0) {
                lines.add("");
            }
            lines.add("Job " + (index + 1) + " of " + jobs.size() + ": " + job.name() + ", "
                    + (job.reducers() == 0 ? "map only" : Units.count(job.reducers(), "reducer")));
            job.inputs().forEach(input -> input(input, lines));
            steps(job, JobPlan.Side.MAP, lines);
            hotKeys(job.hotKeys(), lines);
            balance(job, lines);
            steps(job, JobPlan.Side.REDUCE, lines);
            job.outputs().forEach(output -> lines.add(entry("write", output)));
        }
        return lines;
    }

    private static void input(JobPlan.Input input, List<String> lines) {
        String size = input.files() == 0 && input.bytes() > 0
                ? "about " + Units.bytes(input.bytes())
                : Units.count(input.files(), "file") + ", " + Units.bytes(input.bytes());
        lines.add(entry("read", input.name() + " (" + size + ")"));
        if (input.columns().size() < input.tableColumns()) {
            String names = input.columns().isEmpty() ? "" : ": " + String.join(", ", input.columns());
            lines.add(detail(input.columns().size() + " of " + Units.count(input.tableColumns(), "column") + names));
        }
        if (!input.filter().isEmpty()) {
            lines.add(detail("filter pushed down: " + input.filter()));
        }
    }

    private static void steps(JobPlan job, JobPlan.Side side, List<String> lines) {
        for (JobPlan.Step step : job.steps()) {
            if (step.side() == side) {
                lines.add(entry(side == JobPlan.Side.MAP ? "map" : "reduce", step.action()));
                if (!step.reason().isEmpty()) {
                    lines.add(detail("why: " + step.reason()));
                }
            }
        }
    }

    private static void hotKeys(List<JobPlan.HotKey> keys, List<String> lines) {
        for (JobPlan.HotKey key : keys.subList(0, Math.min(keys.size(), KEYS_SHOWN))) {
            lines.add(entry(
                    "hot key",
                    Printable.shortened(key.key(), KEY_LENGTH) + " in " + key.table() + ": about "
                            + Units.count(key.rows(), "row") + " (" + Units.percent(key.share()) + "), "
                            + Units.count(key.slices(), "slice")));
        }
        if (keys.size() > KEYS_SHOWN) {
            lines.add(detail("and " + Units.count(keys.size() - KEYS_SHOWN, "more hot key")));
        }
    }

    private static void balance(JobPlan job, List<String> lines) {
        if (job.plannedRows().size() > 1) {
            String planned = "the busiest reducer should get " + Units.times(Balance.busiestOverMean(job.plannedRows()))
                    + " the mean";
            String plain = job.plainRows().isEmpty()
                    ? ""
                    : "; with plain hashing, " + Units.times(Balance.busiestOverMean(job.plainRows()));
            lines.add(entry("balance", planned + plain));
        }
    }

    private static String entry(String label, String text) {
        return "  " + label + " ".repeat(9 - label.length()) + text;
    }

    private static String detail(String text) {
        return entry("", "  " + text);
    }
}
