package io.unskew.table.parquet;

import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.LongColumn;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;

/** The least and the greatest value of a column chunk, by which readers skip its row group. */
final class ChunkBounds {
    /** Longer bounds would swell the footer, which every reader parses. */
    private static final int MAX_LENGTH = 1024;

    private final Leaf leaf;
    private final Leaf.Order order;
    private boolean any;
    private long nans;
    /** A number, a key that sorts as a double does, or the {@link #prefix} of bytes. */
    private long min = Long.MAX_VALUE;

    private long max = Long.MIN_VALUE;
    private byte[] minBytes = {};
    private byte[] maxBytes = {};

    ChunkBounds(Leaf leaf) {
        this.leaf = leaf;
        order = leaf.order();
    }

    /** Takes values that are not null. */
    void add(Column values, int from, int to) {
        switch (order) {
            case SIGNED -> addSigned(((LongColumn) values).values(), from, to);
            case FLOATING -> addFloating(((LongColumn) values).values(), from, to);
            case UNSIGNED_BYTES, SIGNED_BYTES -> addBytes((BytesColumn) values, from, to);
            case NONE -> {}
        }
        any |= from < to;
    }

    private void addSigned(long[] values, int from, int to) {
        long least = min;
        long greatest = max;
        for (int row = from; row < to; row++) {
            least = Math.min(least, values[row]);
            greatest = Math.max(greatest, values[row]);
        }
        min = least;
        max = greatest;
    }

    private void addFloating(long[] values, int from, int to) {
        for (int row = from; row < to; row++) {
            nans += Double.isNaN(Double.longBitsToDouble(values[row])) ? 1 : 0;
            min = Math.min(min, sortable(values[row]));
            max = Math.max(max, sortable(values[row]));
        }
    }

    /** Its own inverse. */
    private static long sortable(long bits) {
        return bits ^ (bits >> 63 >>> 1);
    }

    private void addBytes(BytesColumn values, int from, int to) {
        if (!any && from < to) {
            minBytes = values.bytesAt(from);
            maxBytes = minBytes;
            min = prefix(minBytes, 0, minBytes.length);
            max = min;
        }
        byte[] data = values.data();
        for (int row = from; row < to; row++) {
            int start = values.starts()[row];
            int end = values.ends()[row];
            long prefix = prefix(data, start, end);
            if (prefix < min
                    || (prefix == min && Arrays.compareUnsigned(data, start, end, minBytes, 0, minBytes.length) < 0)) {
                min = prefix;
                minBytes = values.bytesAt(row);
            } else if (prefix > max
                    || (prefix == max && Arrays.compareUnsigned(data, start, end, maxBytes, 0, maxBytes.length) > 0)) {
                max = prefix;
                maxBytes = values.bytesAt(row);
            }
        }
    }

    /** The first eight bytes as a number that sorts as they do, which settles most comparisons. */
    private long prefix(byte[] data, int start, int end) {
        int length = Math.min(end - start, Long.BYTES);
        long word = start + Long.BYTES <= data.length
                ? Bytes.getLong(data, start)
                : Bytes.getLong(Arrays.copyOfRange(data, start, start + Long.BYTES), 0);
        // Two shifts, since one of 64 bits would be one of none.
        long prefix = Long.reverseBytes(word & ~(-1L << (4 * length) << (4 * length)));
        return order == Leaf.Order.SIGNED_BYTES ? prefix : prefix ^ Long.MIN_VALUE;
    }

    Statistics statistics(long nulls) {
        Statistics statistics = new Statistics().setNull_count(nulls);
        if (!any || nans > 0 || Math.max(minBytes.length, maxBytes.length) > MAX_LENGTH) {
            return statistics;
        }
        return switch (order) {
            case NONE -> statistics;
            case SIGNED -> statistics.setMin_value(plain(min)).setMax_value(plain(max));
            case UNSIGNED_BYTES, SIGNED_BYTES ->
                statistics.setMin_value(minBytes).setMax_value(maxBytes);
            // The format asks that a bound of zero cover both zeros.
            case FLOATING ->
                statistics
                        .setMin_value(plain(sortable(min == 0 ? -1 : min)))
                        .setMax_value(plain(sortable(max == -1 ? 0 : max)))
                        .setNan_count(0);
        };
    }

    private byte[] plain(long value) {
        PageBuffer buffer = new PageBuffer();
        buffer.addPlain(leaf, new LongColumn(new long[] {value}, null), 0, 1);
        return Arrays.copyOf(buffer.data(), buffer.size());
    }
}
