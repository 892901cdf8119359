package io.unskew.plan;

import io.unskew.expr.Expr;
import java.util.List;

/**
 * What the user has overridden in the planner.
 *
 * @param reducers a fixed count, or 0 to choose from the input's size
 * @param balance false for plain hashing, with no sample
 * @param hotKeys keys to salt over all reducers, each a literal for every key column
 */
public record Tuning(
        int reducers, int maxReducers, Strategy strategy, boolean balance, List<List<Expr.Literal>> hotKeys) {
    public static final Tuning AUTO = new Tuning(0, 2000, Strategy.AUTO, true, List.of());

    public enum Strategy {
        AUTO,
        MAP,
        SHUFFLE,
        ONE_PHASE,
        TWO_PHASE
    }
}
