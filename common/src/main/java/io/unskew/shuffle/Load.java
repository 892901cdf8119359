package io.unskew.shuffle;

import java.util.Arrays;

/** Work to share out: some that falls evenly on all hashes, and some that known keys cause. */
public record Load(double even, long[] hashes, double[] weights) {
    public static final Load EVEN = new Load(1, new long[0], new double[0]);

    /** Of a reducer's share, the part below which a key counts as even work. */
    public static final double NEGLIGIBLE = 1.0 / 200;

    /** The rows of a sample, all of which are shuffled. */
    public static Load of(KeySample sample, int reducers) {
        int[] keys = sample.keysAbove(NEGLIGIBLE * sample.allRows() / reducers);
        double[] weights = Arrays.stream(keys).mapToDouble(sample::keyRows).toArray();
        return new Load(Math.max(0, sample.allRows() - Arrays.stream(weights).sum()), sample.hashes(keys), weights);
    }

    public double total() {
        return even + Arrays.stream(weights).sum();
    }
}
