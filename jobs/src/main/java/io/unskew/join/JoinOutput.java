package io.unskew.join;

import io.unskew.data.Batch;
import java.util.function.Consumer;

/** Where a join's rows go, by kind. All three have the join's output columns. */
record JoinOutput(Consumer<Batch> pairs, Consumer<Batch> leftAlone, Consumer<Batch> rightAlone) {
    static JoinOutput all(Consumer<Batch> rows) {
        return new JoinOutput(rows, rows, rows);
    }

    Consumer<Batch> alone(boolean leftSide) {
        return leftSide ? leftAlone : rightAlone;
    }
}
