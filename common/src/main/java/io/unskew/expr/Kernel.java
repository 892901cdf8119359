package io.unskew.expr;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.LongColumn;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One call over whole columns. It may keep scratch state, so one thread uses it. */
interface Kernel {
    Column apply(Column[] arguments, int rows);

    /** Marks the rows where any argument is null. The array may be an argument's own, so it must not be changed. */
    static boolean @Nullable [] anyNull(Column[] arguments, int rows) {
        return new Batch(Arrays.asList(arguments), rows).anyNull();
    }

    /** Like {@link #anyNull}, in a fresh array to which more rows may be added. */
    static boolean[] ownNulls(Column[] arguments, int rows) {
        boolean[] nulls = anyNull(arguments, rows);
        return nulls == null ? new boolean[rows] : Arrays.copyOf(nulls, rows);
    }

    static long[] longs(Column column) {
        return ((LongColumn) column).values();
    }
}
