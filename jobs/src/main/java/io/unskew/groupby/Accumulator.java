package io.unskew.groupby;

import io.unskew.data.Column;
import java.util.List;

/** One state for each group. It takes states and gives states, so the same code serves mappers, reducers and spills. */
interface Accumulator {
    void grow(int groups);

    /** Folds the state at each of {@code rows} into the group at the same place. Null states count for nothing. */
    void add(List<Column> state, int[] rows, int[] groups, int count);

    List<Column> states(int from, int to);

    long bytes();

    /** The bytes of the largest state so far. */
    default int widest() {
        return 0;
    }
}
