package io.unskew.plan;

import java.util.List;
import java.util.stream.Stream;

/**
 * One job as the planner explains it.
 *
 * @param inputs each table or earlier result that it reads
 * @param outputs what it writes; a later job's input repeats the name
 * @param steps what it does, in order, with the reason for each choice
 * @param plannedRows for each reducer, the rows that the sample predicts; empty with no sample or no reducers
 * @param plainRows the same under plain hashing
 */
public record JobPlan(
        String name,
        int reducers,
        List<Input> inputs,
        List<String> outputs,
        List<Step> steps,
        List<HotKey> hotKeys,
        List<Long> plannedRows,
        List<Long> plainRows) {

    /** Shows, in place of an input that the client prepared, the tables that it came from and what was done to them. */
    public JobPlan including(JobPlan preparation) {

        Stream<Input> others = inputs.stream().filter(input -> !preparation.outputs.contains(input.name()));
        return new JobPlan(
                name,
                reducers,
                Stream.concat(others, preparation.inputs.stream()).toList(),
                outputs,
                Stream.concat(preparation.steps.stream(), steps.stream()).toList(),
                hotKeys,
                plannedRows,
                plainRows);
    }

    /** @param filter what was pushed down to the scan, or empty */
    public record Input(String name, int files, long bytes, List<String> columns, int tableColumns, String filter) {}

    public enum Side {
        MAP,
        REDUCE
    }

    /** @param reason why it was chosen, or empty */
    public record Step(Side side, String action, String reason) {}

    /**
     * @param key as SQL literals; users' data, which may hold any character
     * @param share of the rows that are shuffled with it, from 0 to 1
     * @param slices over how many reducers it is spread
     */
    public record HotKey(String key, String table, long rows, double share, int slices) {}
}
