package io.unskew.data;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Strings as UTF-8, and binary values, each a range of one shared array. The ranges may overlap and lie in any order,
 * so a reader points into its buffer and a filter copies no text. A char is held without its trailing spaces.
 */
public record BytesColumn(byte[] data, int[] starts, int[] ends, boolean @Nullable [] nulls) implements Column {
    public int length(int row) {
        return ends[row] - starts[row];
    }

    /** Returns the total length of the first rows. */
    public long bytes(int rows) {
        long total = 0;
        for (int row = 0; row < rows; row++) {
            total += ends[row] - starts[row];
        }
        return total;
    }

    /** Adds each row's length to its sum. */
    public void addLengths(int[] sums, int rows) {
        for (int row = 0; row < rows; row++) {
            sums[row] += ends[row] - starts[row];
        }
    }

    public String stringAt(int row) {
        return new String(data, starts[row], length(row), StandardCharsets.UTF_8);
    }

    public byte[] bytesAt(int row) {
        return Arrays.copyOfRange(data, starts[row], ends[row]);
    }

    @Override
    public BytesColumn gather(int[] rows, int count) {
        return new BytesColumn(
                data,
                Gather.ints(starts, rows, count),
                Gather.ints(ends, rows, count),
                Gather.nulls(nulls, rows, count));
    }

    @Override
    public BytesColumn withNulls(boolean @Nullable [] nulls) {
        return new BytesColumn(data, starts, ends, nulls);
    }
}
