package io.unskew.groupby;

import io.unskew.data.Batch;
import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.KeyEncoder;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.data.Values;
import java.util.Arrays;
import java.util.List;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.HllUnion;
import org.apache.datasketches.hll.TgtHllType;
import org.jspecify.annotations.Nullable;

/**
 * HyperLogLog sketches of 2^14 registers, with a standard error of 0.8%. A state of eight bytes is the hash of one value;
 * any other is a sketch, which is longer as it is never empty.
 */
final class Sketches implements Accumulator {
    private static final int LOG_REGISTERS = 14;
    private static final int FULL_BYTES = 1 << LOG_REGISTERS;
    private static final int EMPTY_BYTES = 160;

    private @Nullable HllUnion[] unions = new HllUnion[0];
    /** An upper bound on each sketch's size, which grows with its input until it is full. */
    private int[] sizes = {};

    private long held;

    static Column lift(Type type, Column values, int rows) {
        long[] hashes = new KeyEncoder(List.of(type))
                .encode(new Batch(List.of(values), rows))
                .hashes();
        byte[] data = new byte[rows * Long.BYTES];
        int[] starts = new int[rows];
        int[] ends = new int[rows];
        for (int row = 0; row < rows; row++) {
            starts[row] = row * Long.BYTES;
            ends[row] = starts[row] + Long.BYTES;
            Bytes.putLong(data, starts[row], hashes[row]);
        }
        return new BytesColumn(data, starts, ends, values.nulls());
    }

    /** Uses the estimator that does not depend on the order of the values. */
    static Column estimates(BytesColumn sketches, int rows) {
        long[] counts = new long[rows];
        Arrays.setAll(
                counts,
                row -> sketches.isNull(row)
                        ? 0
                        : Math.round(HllSketch.heapify(sketches.bytesAt(row)).getCompositeEstimate()));
        return new LongColumn(counts, null);
    }

    @Override
    public void grow(int groups) {
        unions = Arrays.copyOf(unions, groups);
        sizes = Arrays.copyOf(sizes, groups);
    }

    @Override
    public void add(List<Column> state, int[] rows, int[] groups, int count) {
        BytesColumn column = (BytesColumn) state.getFirst();
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int group = groups[i];
            if (column.isNull(row)) {
                continue;
            }
            HllUnion union = unions[group];
            if (union == null) {
                union = new HllUnion(LOG_REGISTERS);
                unions[group] = union;
                held += EMPTY_BYTES;
            }
            if (column.length(row) == Long.BYTES) {
                union.update(Bytes.getLong(column.data(), column.starts()[row]));
            } else {
                union.update(HllSketch.heapify(column.bytesAt(row)));
            }
            int growth = Math.min(FULL_BYTES - sizes[group], 3 * column.length(row));
            sizes[group] += growth;
            held += growth;
        }
    }

    @Override
    public List<Column> states(int from, int to) {
        ColumnBuilder builder = new ColumnBuilder(Type.BINARY, to - from);
        for (int group = from; group < to; group++) {
            HllUnion union = unions[group];
            Values.add(
                    Type.BINARY,
                    builder,
                    union == null ? null : union.getResult(TgtHllType.HLL_8).toCompactByteArray());
        }
        return List.of(builder.build());
    }

    @Override
    public long bytes() {
        return held + 12L * unions.length;
    }

    @Override
    public int widest() {
        return FULL_BYTES;
    }
}
