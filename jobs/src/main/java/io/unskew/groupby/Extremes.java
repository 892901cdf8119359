package io.unskew.groupby;

import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.data.WideColumn;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Minima and maxima. */
final class Extremes {
    private Extremes() {}

    static Accumulator of(Type type, boolean greatest) {
        int sign = greatest ? 1 : -1;
        return switch (type.layout()) {
            case LONG -> new OfLongs(sign, type.isFloating());
            case WIDE -> new OfWides(sign);
            case BYTES -> new OfBytes(sign);
        };
    }

    /** Holds each value mapped so that the wanted one is the greatest, and no value is below an unseen group's. */
    private static final class OfLongs implements Accumulator {
        private final long flip;
        private final long floatingMask;
        private long[] best = {};
        private boolean[] seen = {};

        OfLongs(int sign, boolean floating) {
            flip = sign > 0 ? 0 : -1;
            floatingMask = floating ? Long.MAX_VALUE : 0;
        }

        @Override
        public void grow(int groups) {
            int old = best.length;
            best = Arrays.copyOf(best, groups);
            Arrays.fill(best, old, groups, Long.MIN_VALUE);
            seen = Arrays.copyOf(seen, groups);
        }

        @Override
        public void add(List<Column> state, int[] rows, int[] groups, int count) {
            LongColumn column = (LongColumn) state.getFirst();
            for (int i = 0; i < count; i++) {
                if (!column.isNull(rows[i])) {
                    long bits = floatingMask == 0
                            ? column.values()[rows[i]]
                            : Double.doubleToLongBits(column.doubleAt(rows[i]));
                    best[groups[i]] = Math.max(best[groups[i]], ordered(bits) ^ flip);
                    seen[groups[i]] = true;
                }
            }
        }

        /** Makes a double's bits compare as it does, and back. */
        private long ordered(long bits) {
            return bits ^ ((bits >> 63) & floatingMask);
        }

        @Override
        public List<Column> states(int from, int to) {
            long[] values = new long[to - from];
            Arrays.setAll(values, row -> seen[from + row] ? ordered(best[from + row] ^ flip) : 0);
            return List.of(new LongColumn(values, Sums.unseen(seen, from, to)));
        }

        @Override
        public long bytes() {
            return 9L * seen.length;
        }
    }

    private static final class OfWides implements Accumulator {
        private final int sign;
        private long[] high = {};
        private long[] low = {};
        private boolean[] seen = {};

        OfWides(int sign) {
            this.sign = sign;
        }

        @Override
        public void grow(int groups) {
            high = Arrays.copyOf(high, groups);
            low = Arrays.copyOf(low, groups);
            seen = Arrays.copyOf(seen, groups);
        }

        @Override
        public void add(List<Column> state, int[] rows, int[] groups, int count) {
            WideColumn column = (WideColumn) state.getFirst();
            for (int i = 0; i < count; i++) {
                int row = rows[i];
                int group = groups[i];
                int order = column.high()[row] != high[group]
                        ? Long.compare(column.high()[row], high[group])
                        : Long.compareUnsigned(column.low()[row], low[group]);
                if (!column.isNull(row) && (!seen[group] || sign * order > 0)) {
                    high[group] = column.high()[row];
                    low[group] = column.low()[row];
                    seen[group] = true;
                }
            }
        }

        @Override
        public List<Column> states(int from, int to) {
            return List.of(new WideColumn(
                    Arrays.copyOfRange(high, from, to),
                    Arrays.copyOfRange(low, from, to),
                    Sums.unseen(seen, from, to)));
        }

        @Override
        public long bytes() {
            return 17L * seen.length;
        }
    }

    private static final class OfBytes implements Accumulator {
        private static final int ARRAY_HEADER = 24;

        private final int sign;
        private byte[] @Nullable [] best = new byte[0][];
        private long held;
        private int widest;

        OfBytes(int sign) {
            this.sign = sign;
        }

        @Override
        public void grow(int groups) {
            best = Arrays.copyOf(best, groups);
        }

        @Override
        public void add(List<Column> state, int[] rows, int[] groups, int count) {
            BytesColumn column = (BytesColumn) state.getFirst();
            for (int i = 0; i < count; i++) {
                int row = rows[i];
                byte[] old = best[groups[i]];
                if (!column.isNull(row)
                        && (old == null
                                || sign
                                                * Arrays.compareUnsigned(
                                                        column.data(),
                                                        column.starts()[row],
                                                        column.ends()[row],
                                                        old,
                                                        0,
                                                        old.length)
                                        > 0)) {
                    best[groups[i]] = column.bytesAt(row);
                    held += column.length(row) + (old == null ? ARRAY_HEADER : -old.length);
                    widest = Math.max(widest, column.length(row));
                }
            }
        }

        @Override
        public List<Column> states(int from, int to) {
            ColumnBuilder builder = new ColumnBuilder(Type.BINARY, to - from);
            for (int group = from; group < to; group++) {
                Values.add(Type.BINARY, builder, best[group]);
            }
            return List.of(builder.build());
        }

        @Override
        public long bytes() {
            return held + 8L * best.length;
        }

        @Override
        public int widest() {
            return widest;
        }
    }
}
