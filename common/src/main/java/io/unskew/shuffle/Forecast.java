package io.unskew.shuffle;

import java.util.List;

/**
 * What a sample predicts of one shuffle.
 *
 * @param planned rows for each reducer
 * @param plain the same under plain hashing, or for a sort with each value kept whole
 */
public record Forecast(double[] planned, double[] plain, List<HotKey> hotKeys) {
    public static final Forecast NONE = new Forecast(new double[0], new double[0], List.of());

    /** @param tag the input that has most of its rows */
    public record HotKey(String sql, int tag, double rows, double share, int slices) {}
}
