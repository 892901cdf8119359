package io.unskew.plan;

import io.unskew.table.TableScan;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * Rewrites plans so that they give the same rows for less work. It reads nothing but sizes, and a node that several
 * parents share stays shared.
 */
public final class Optimizer {
    private Optimizer() {}

    /**
     * Returns the writes in the same order, with the same columns.
     *
     * @param bytes what a scan would read; asked only once its filter is known, and only to order joins
     * @param notes takes what the user should hear, such as that WHERE made an outer join an inner one
     */
    public static List<Plan.Write> optimize(
            List<Plan.Write> writes, ToLongFunction<TableScan> bytes, Consumer<String> notes) {
        Forest forest = new Forest(writes);
        new FilterPushdown(forest, notes).run();
        new JoinOrder(forest, bytes).run();
        new ColumnPruning(forest).run();
        return new Grafting(forest).writes();
    }
}
