package io.unskew.data;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns batches into packed rows and back: the one row format of the shuffle, spills, join tables, sorts and the files
 * between jobs. Equal values have equal bytes, so a packed row also serves as a key of several columns.
 *
 * <p>A row is its length, then its values. A number is a count of bytes, then that many bytes of its zigzag form. Text
 * is its length, then itself. A length is one byte, or {@code LONG} and four more.
 */
public final class RowCodec {
    private static final int LONG = 254;
    private static final int NULL = 255;
    private static final int LONG_LENGTH = 1 + Integer.BYTES;
    private static final int NUMBER = 1 + Long.BYTES;
    /** By a number's first byte, the bits that follow it; none for a null. */
    private static final long[] MASKS = new long[256];

    static {
        for (int bytes = 1; bytes <= Long.BYTES; bytes++) {
            MASKS[bytes] = -1L >>> (Long.SIZE - Byte.SIZE * bytes);
        }
    }

    private final List<Type> types;
    private byte[] scratch = {};

    public RowCodec(List<Type> types) {
        this.types = types;
    }

    /** Returns where the row that starts at {@code at} ends. */
    public static int end(byte[] data, int at) {
        int length = data[at] & 0xFF;
        return length < LONG ? at + 1 + length : at + LONG_LENGTH + Bytes.getInt(data, at + 1);
    }

    /** Returns each row's bytes, which last only until the next call. */
    public BytesColumn pack(Batch batch) {
        int rows = batch.rows();
        int[] starts = layOut(batch);
        int[] at = starts.clone();
        for (Column column : batch.columns()) {
            switch (column) {
                case LongColumn longs -> putNumbers(longs.values(), longs.nulls(), at, rows);
                case WideColumn wides -> {
                    putNumbers(wides.high(), wides.nulls(), at, rows);
                    putNumbers(wides.low(), wides.nulls(), at, rows);
                }
                case BytesColumn bytes -> putBytes(bytes, at, rows);
            }
        }
        putLengths(starts, at, rows);
        return new BytesColumn(scratch, starts, at, null);
    }

    /** Returns about how many bytes a batch packs into, judging its numbers by the first row's. */
    public static long estimate(Batch batch) {
        long bytes = batch.rows();
        for (Column column : batch.columns()) {
            bytes += switch (column) {
                case LongColumn longs ->
                    batch.rows()
                            * (2L + (Long.SIZE - Long.numberOfLeadingZeros(Math.abs(longs.values()[0]))) / Byte.SIZE);
                case WideColumn _ -> batch.rows() * (long) NUMBER;
                case BytesColumn text -> batch.rows() + text.bytes(batch.rows());
            };
        }
        return bytes;
    }

    public Block block(Batch batch) {
        BytesColumn packed = pack(batch);
        BlockBuilder builder = new BlockBuilder();
        builder.reserve((int) packed.bytes(batch.rows()));
        for (int row = 0; row < batch.rows(); row++) {
            builder.add(packed, row);
        }
        return builder.drain();
    }

    /** Passes on a block's rows, in order and in batches. */
    public void unpack(Block block, Consumer<Batch> batches) {
        int at = 0;
        for (int done = 0; done < block.rows(); ) {
            int[] offsets = new int[Math.min(Batch.ROWS, block.rows() - done)];
            int rows = 0;
            for (int start = at; rows < offsets.length && at - start < Batch.BYTES; rows++) {
                offsets[rows] = at;
                at = end(block.data(), at);
            }
            batches.accept(unpack(block.data(), offsets, rows));
            done += rows;
        }
    }

    /** Returns the rows that start at the given offsets, which it uses up. Text stays in {@code data}. */
    public Batch unpack(byte[] data, int[] at, int rows) {
        skipLengths(data, at, rows);
        List<Column> columns = new ArrayList<>(types.size());
        for (Type type : types) {
            columns.add(
                    switch (type.layout()) {
                        case LONG -> getNumbers(data, at, rows);
                        case WIDE -> {
                            LongColumn high = getNumbers(data, at, rows);
                            yield new WideColumn(
                                    high.values(), getNumbers(data, at, rows).values(), high.nulls());
                        }
                        case BYTES -> getBytes(data, at, rows);
                    });
        }
        return new Batch(columns, rows);
    }

    /** Gives each row room for its longest form, so that columns can be written one after another, in whole words. */
    private int[] layOut(Batch batch) {
        int rows = batch.rows();
        int[] starts = new int[rows];
        int fixed = LONG_LENGTH;
        for (Column column : batch.columns()) {
            fixed += column instanceof WideColumn ? 2 * NUMBER : NUMBER;
            if (column instanceof BytesColumn bytes) {
                bytes.addLengths(starts, rows);
            }
        }
        long total = 0;
        for (int row = 0; row < rows; row++) {
            int text = starts[row];
            starts[row] = (int) total + LONG_LENGTH;
            total += fixed + (long) text;
        }
        scratch = Bytes.withRoom(scratch, total + Block.SLACK);
        return starts;
    }

    private void putNumbers(long[] values, boolean @Nullable [] nulls, int[] at, int rows) {
        byte[] out = scratch;
        for (int row = 0; row < rows; row++) {
            int absent = nulls != null && nulls[row] ? -1 : 0;
            long zigzag = ((values[row] << 1) ^ (values[row] >> 63)) & ~absent;
            int bytes = (Long.SIZE + 7 - Long.numberOfLeadingZeros(zigzag)) >>> 3;
            int position = at[row];
            out[position] = (byte) (bytes | absent);
            Bytes.putLong(out, position + 1, zigzag);
            at[row] = position + 1 + bytes;
        }
    }

    private void putBytes(BytesColumn column, int[] at, int rows) {
        byte[] out = scratch;
        for (int row = 0; row < rows; row++) {
            int position = at[row];
            if (column.isNull(row)) {
                out[position] = (byte) NULL;
                at[row] = position + 1;
                continue;
            }
            int length = column.length(row);
            position = putLength(out, position, length);
            System.arraycopy(column.data(), column.starts()[row], out, position, length);
            at[row] = position + length;
        }
    }

    private void putLengths(int[] starts, int[] ends, int rows) {
        for (int row = 0; row < rows; row++) {
            int length = ends[row] - starts[row];
            starts[row] -= length < LONG ? 1 : LONG_LENGTH;
            putLength(scratch, starts[row], length);
        }
    }

    private static int putLength(byte[] out, int at, int length) {
        if (length < LONG) {
            out[at] = (byte) length;
            return at + 1;
        }
        out[at] = (byte) LONG;
        Bytes.putInt(out, at + 1, length);
        return at + LONG_LENGTH;
    }

    /** These loads do not wait for each other, so the rows of a large table reach the cache side by side. */
    private static void skipLengths(byte[] data, int[] at, int rows) {
        for (int row = 0; row < rows; row++) {
            at[row] += data[at[row]] == (byte) LONG ? LONG_LENGTH : 1;
        }
    }

    private static LongColumn getNumbers(byte[] data, int[] at, int rows) {
        long[] values = new long[rows];
        boolean[] nulls = new boolean[rows];
        int any = 0;
        for (int row = 0; row < rows; row++) {
            int position = at[row];
            int bytes = data[position];
            long zigzag = Bytes.getLong(data, position + 1) & MASKS[bytes & 0xFF];
            values[row] = (zigzag >>> 1) ^ -(zigzag & 1);
            nulls[row] = bytes < 0;
            any |= bytes;
            at[row] = position + 1 + (bytes & ~(bytes >> 31));
        }
        return new LongColumn(values, any < 0 ? nulls : null);
    }

    private static BytesColumn getBytes(byte[] data, int[] at, int rows) {
        int[] starts = new int[rows];
        int[] ends = new int[rows];
        boolean[] nulls = null;
        for (int row = 0; row < rows; row++) {
            int position = at[row];
            int length = data[position++] & 0xFF;
            if (length == LONG) {
                length = Bytes.getInt(data, position);
                position += Integer.BYTES;
            } else if (length == NULL) {
                nulls = nulls == null ? new boolean[rows] : nulls;
                nulls[row] = true;
                length = 0;
            }
            starts[row] = position;
            ends[row] = position + length;
            at[row] = position + length;
        }
        return new BytesColumn(data, starts, ends, nulls);
    }
}
