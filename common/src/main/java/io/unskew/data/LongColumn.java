package io.unskew.data;

import org.jspecify.annotations.Nullable;

/**
 * Values of 64 bits: integers, booleans as 0 and 1, dates as days since 1970, decimals of up to 18 digits unscaled,
 * and floats and doubles as the raw bits of a double.
 */
public record LongColumn(long[] values, boolean @Nullable [] nulls) implements Column {
    public double doubleAt(int row) {
        return Double.longBitsToDouble(values[row]);
    }

    @Override
    public LongColumn gather(int[] rows, int count) {
        return new LongColumn(Gather.longs(values, rows, count), Gather.nulls(nulls, rows, count));
    }

    @Override
    public LongColumn withNulls(boolean @Nullable [] nulls) {
        return new LongColumn(values, nulls);
    }
}
