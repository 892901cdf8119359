package io.unskew.data;

import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Values of 64 bits: integers, booleans as 0 and 1, dates as days since 1970, decimals of up to 18 digits unscaled,
 * and floats and doubles as the raw bits of a double.
 */
public record LongColumn(long[] values, boolean @Nullable [] nulls) implements Column {
    public static LongColumn ofDoubles(int rows, IntToDoubleFunction values, boolean @Nullable [] nulls) {
        long[] bits = new long[rows];
        for (int row = 0; row < rows; row++) {
            bits[row] = Double.doubleToRawLongBits(values.applyAsDouble(row));
        }
        return new LongColumn(bits, nulls);
    }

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
