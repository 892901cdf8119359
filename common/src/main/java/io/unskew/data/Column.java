package io.unskew.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column of a {@link Batch}. Once handed on, a column and its arrays never change, so columns may
 * share arrays. The arrays may be longer than the batch. A null row holds an arbitrary value that is safe to read.
 */
public sealed interface Column permits LongColumn, WideColumn, BytesColumn {
    /** Marks the null rows; absent when there are none. */
    boolean @Nullable [] nulls();

    default boolean isNull(int row) {
        boolean[] nulls = nulls();
        return nulls != null && nulls[row];
    }

    /** Returns the values at the first {@code count} of {@code rows}. */
    Column gather(int[] rows, int count);

    /** Returns the same values under other null marks. */
    Column withNulls(boolean @Nullable [] nulls);

    static Column allNull(Type type, int rows) {
        boolean[] nulls = new boolean[rows];
        Arrays.fill(nulls, true);
        return switch (type.layout()) {
            case LONG -> new LongColumn(new long[rows], nulls);
            case WIDE -> new WideColumn(new long[rows], new long[rows], nulls);
            case BYTES -> new BytesColumn(new byte[0], new int[rows], new int[rows], nulls);
        };
    }
}
