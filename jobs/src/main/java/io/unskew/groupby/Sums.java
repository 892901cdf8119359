package io.unskew.groupby;

import io.unskew.data.Column;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.WideColumn;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts and sums. */
final class Sums {
    private Sums() {}

    static UnskewException overflow(Type type) {
        return new UnskewException(
                "overflow: a sum or an average does not fit %s. CAST its argument to a larger decimal, or to double"
                        .formatted(type));
    }

    /** Returns which groups have had no value. */
    static boolean @Nullable [] unseen(boolean[] seen, int from, int to) {
        boolean[] nulls = new boolean[to - from];
        boolean any = false;
        for (int group = from; group < to; group++) {
            nulls[group - from] = !seen[group];
            any |= !seen[group];
        }
        return any ? nulls : null;
    }

    static final class Counts implements Accumulator {
        private long[] counts = {};

        @Override
        public void grow(int groups) {
            counts = Arrays.copyOf(counts, groups);
        }

        @Override
        public void add(List<Column> state, int[] rows, int[] groups, int count) {
            LongColumn column = (LongColumn) state.getFirst();
            for (int i = 0; i < count; i++) {
                counts[groups[i]] += column.isNull(rows[i]) ? 0 : column.values()[rows[i]];
            }
        }

        @Override
        public List<Column> states(int from, int to) {
            return List.of(new LongColumn(Arrays.copyOfRange(counts, from, to), null));
        }

        @Override
        public long bytes() {
            return 8L * counts.length;
        }
    }

    static final class Exact implements Accumulator {
        /** High and low halves, side by side. */
        private long[] sums = {};

        private boolean[] seen = {};

        @Override
        public void grow(int groups) {
            sums = Arrays.copyOf(sums, 2 * groups);
            seen = Arrays.copyOf(seen, groups);
        }

        @Override
        public void add(List<Column> state, int[] rows, int[] groups, int count) {
            WideColumn column = (WideColumn) state.getFirst();
            long overflowed = 0;
            for (int i = 0; i < count; i++) {
                if (!column.isNull(rows[i])) {
                    int at = 2 * groups[i];
                    long high = column.high()[rows[i]];
                    long low = column.low()[rows[i]];
                    long lowSum = sums[at + 1] + low;
                    long carry = ((sums[at + 1] & low) | ((sums[at + 1] | low) & ~lowSum)) >>> 63;
                    long highSum = sums[at] + high + carry;
                    overflowed |= (sums[at] ^ highSum) & (high ^ highSum);
                    sums[at] = highSum;
                    sums[at + 1] = lowSum;
                    seen[groups[i]] = true;
                }
            }
            if (overflowed < 0) {
                throw overflow(Fold.EXACT_SUM.type());
            }
        }

        @Override
        public List<Column> states(int from, int to) {
            long[] high = new long[to - from];
            long[] low = new long[to - from];
            for (int group = from; group < to; group++) {
                high[group - from] = sums[2 * group];
                low[group - from] = sums[2 * group + 1];
            }
            return List.of(new WideColumn(high, low, unseen(seen, from, to)));
        }

        @Override
        public long bytes() {
            return 17L * seen.length;
        }
    }

    static final class Floating implements Accumulator {
        private double[] sums = {};
        private boolean[] seen = {};

        @Override
        public void grow(int groups) {
            sums = Arrays.copyOf(sums, groups);
            seen = Arrays.copyOf(seen, groups);
        }

        @Override
        public void add(List<Column> state, int[] rows, int[] groups, int count) {
            LongColumn column = (LongColumn) state.getFirst();
            for (int i = 0; i < count; i++) {
                if (!column.isNull(rows[i])) {
                    sums[groups[i]] += column.doubleAt(rows[i]);
                    seen[groups[i]] = true;
                }
            }
        }

        @Override
        public List<Column> states(int from, int to) {
            return List.of(LongColumn.ofDoubles(to - from, row -> sums[from + row], unseen(seen, from, to)));
        }

        @Override
        public long bytes() {
            return 9L * seen.length;
        }
    }
}
