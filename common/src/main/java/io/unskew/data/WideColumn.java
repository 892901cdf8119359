package io.unskew.data;

import org.jspecify.annotations.Nullable;

/**
 * Values of 128 bits, ordered by a signed high and an unsigned low half: decimals of more than 18 digits unscaled, in
 * two's complement, and timestamps as seconds since 1970 with no zone (high) and nanoseconds (low).
 */
public record WideColumn(long[] high, long[] low, boolean @Nullable [] nulls) implements Column {
    @Override
    public WideColumn gather(int[] rows, int count) {
        return new WideColumn(
                Gather.longs(high, rows, count), Gather.longs(low, rows, count), Gather.nulls(nulls, rows, count));
    }

    @Override
    public WideColumn withNulls(boolean @Nullable [] nulls) {
        return new WideColumn(high, low, nulls);
    }
}
