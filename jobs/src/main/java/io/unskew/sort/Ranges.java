package io.unskew.sort;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.KeyEncoder;
import io.unskew.data.Workspace;
import io.unskew.expr.SortKey;
import io.unskew.order.SortKeyEncoder;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/**
 * Cuts the order of keys into ranges of equal weight, and finds each row's range. A value that is repeated across a cut
 * is dealt over the ranges on both sides, in proportion.
 *
 * @param cuts the distinct encoded keys at which a range ends, in order
 * @param from for each cut, where its rows start, in units of one range
 * @param to where they end; keys up to the next cut are in the range that this falls in
 */
record Ranges(List<SortKey> order, int count, byte[][] cuts, double[] from, double[] to) implements Serializable {
    interface Finder {
        void find(Batch batch, int[] ranges);
    }

    /** With {@code splitsValues} off, each value stays in one range. */
    Finder open(Workspace workspace, boolean splitsValues) {
        return cuts.length == 0 ? (_, ranges) -> Arrays.fill(ranges, 0) : new Search(this, workspace, splitsValues);
    }

    int rangeAt(double position) {
        return Math.min(count - 1, (int) position);
    }

    /** Searches on one word of each key, after the bytes that all cuts share, and compares whole keys only on a tie. */
    private static final class Search implements Finder {
        private final Ranges ranges;
        private final byte[][] cuts;
        private final SortKeyEncoder encoder;
        private final boolean splitsValues;
        private final int shared;
        /** Halved, so that differences do not overflow, and padded to a power of two with the greatest value. */
        private final long[] words;
        /** For each cut, the end of the cuts with the same word. */
        private final int[] tiesEnd;
        /** By how many cuts lie below a key that equals none. */
        private final int[] rangeAfter;

        private long dealt;

        Search(Ranges ranges, Workspace workspace, boolean splitsValues) {
            this.ranges = ranges;
            this.splitsValues = splitsValues;
            cuts = ranges.cuts;
            encoder = new SortKeyEncoder(ranges.order, workspace);
            dealt = workspace.nextSeed();
            int common = Arrays.mismatch(cuts[0], cuts[cuts.length - 1]);
            shared = common < 3 ? 0 : common;
            words = new long[2 * Integer.highestOneBit(cuts.length)];
            Arrays.setAll(
                    words,
                    cut -> cut < cuts.length
                            ? SortKeyEncoder.word(cuts[cut], shared, cuts[cut].length) >>> 1
                            : Long.MAX_VALUE);
            tiesEnd = new int[cuts.length + 1];
            tiesEnd[cuts.length] = cuts.length;
            for (int cut = cuts.length - 1; cut >= 0; cut--) {
                tiesEnd[cut] = words[cut] == words[cut + 1] ? tiesEnd[cut + 1] : cut + 1;
            }
            rangeAfter = new int[cuts.length + 1];
            Arrays.setAll(rangeAfter, below -> below == 0 ? 0 : ranges.rangeAt(ranges.to[below - 1]));
        }

        @Override
        public void find(Batch batch, int[] found) {
            BytesColumn keys = encoder.encode(batch);
            long[] keyWords = new long[found.length];
            for (int row = 0; row < found.length; row++) {
                keyWords[row] = SortKeyEncoder.word(keys.data(), keys.starts()[row] + shared, keys.ends()[row]) >>> 1;
                found[row] = 0;
            }
            // A step of every row's search at a time, with no branch to mispredict.
            for (int half = words.length / 2; half > 0; half /= 2) {
                for (int row = 0; row < found.length; row++) {
                    found[row] += half & (int) ((words[found[row] + half - 1] - keyWords[row]) >> 63);
                }
            }
            for (int row = 0; row < found.length; row++) {
                int below = found[row];
                if (shared > 0 && !hasSharedBytes(keys, row)) {
                    found[row] = exact(keys, row, 0, cuts.length);
                } else {
                    found[row] =
                            words[below] == keyWords[row] ? exact(keys, row, below, tiesEnd[below]) : rangeAfter[below];
                }
            }
        }

        private boolean hasSharedBytes(BytesColumn keys, int row) {
            int start = keys.starts()[row];
            return Arrays.equals(keys.data(), start, Math.min(keys.ends()[row], start + shared), cuts[0], 0, shared);
        }

        private int exact(BytesColumn keys, int row, int first, int end) {
            int low = first;
            int high = end;
            while (low < high) {
                int cut = (low + high) >>> 1;
                int order = Arrays.compareUnsigned(
                        keys.data(), keys.starts()[row], keys.ends()[row], cuts[cut], 0, cuts[cut].length);
                if (order == 0) {
                    double part = splitsValues ? (KeyEncoder.evenlySpaced(dealt++) >>> 11) * 0x1p-53 : 0;
                    return ranges.rangeAt(
                            Math.min(ranges.to[cut], ranges.from[cut] + part * (ranges.to[cut] - ranges.from[cut])));
                }
                low = order > 0 ? cut + 1 : low;
                high = order > 0 ? high : cut;
            }
            return rangeAfter[low];
        }
    }
}
