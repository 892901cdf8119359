package io.unskew.table.parquet;

import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.LongColumn;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The bytes of a page in the making, and the encodings that fill it. It starts empty, and grows as it is used. */
final class PageBuffer {
    private byte[] data = {};
    private int size;

    /** Goes on for {@link Long#BYTES} past the size, once anything has been added. */
    byte[] data() {
        return data;
    }

    int size() {
        return size;
    }

    void truncate(int newSize) {
        size = newSize;
    }

    private void reserve(long bytes) {
        data = Bytes.withRoom(data, size + bytes + Long.BYTES);
    }

    void add(byte[] source, int from, int length) {
        reserve(length);
        System.arraycopy(source, from, data, size, length);
        size += length;
    }

    void addByte(int value) {
        reserve(1);
        data[size++] = (byte) value;
    }

    /** Adds values that are not null in the plain encoding, but for booleans, which take a byte each until packed. */
    void addPlain(Leaf leaf, Column column, int from, int to) {
        if (column instanceof BytesColumn strings) {
            addStrings(strings, from, to, leaf.width() == 0);
            return;
        }
        long[] values = ((LongColumn) column).values();
        int bytes = (to - from) * leaf.width();
        reserve(bytes);
        switch (leaf.physical()) {
            case INT64, DOUBLE ->
                ByteBuffer.wrap(data, size, bytes)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .asLongBuffer()
                        .put(values, from, to - from);
            case FLOAT -> putFloats(values, from, to);
            case SHORT_DECIMAL -> putBigEndian(values, from, to, leaf.width());
            default -> putLittleEndian(values, from, to, leaf.width());
        }
        size += bytes;
    }

    /** Each value is written as a whole long, whose excess the next value overwrites. */
    private void putLittleEndian(long[] values, int from, int to, int width) {
        for (int row = from, at = size; row < to; row++, at += width) {
            Bytes.putLong(data, at, values[row]);
        }
    }

    private void putBigEndian(long[] values, int from, int to, int width) {
        for (int row = from, at = size; row < to; row++, at += width) {
            Bytes.putLong(data, at, Long.reverseBytes(values[row] << (Long.SIZE - Byte.SIZE * width)));
        }
    }

    private void putFloats(long[] values, int from, int to) {
        for (int row = from, at = size; row < to; row++, at += Float.BYTES) {
            Bytes.putInt(data, at, Float.floatToRawIntBits((float) Double.longBitsToDouble(values[row])));
        }
    }

    private void addStrings(BytesColumn strings, int from, int to, boolean withLengths) {
        int prefix = withLengths ? Integer.BYTES : 0;
        long bytes = (long) prefix * (to - from);
        for (int row = from; row < to; row++) {
            bytes += strings.length(row);
        }
        reserve(bytes);
        int at = size;
        for (int row = from; row < to; row++) {
            int length = strings.length(row);
            Bytes.putInt(data, at, length);
            System.arraycopy(strings.data(), strings.starts()[row], data, at + prefix, length);
            at += prefix + length;
        }
        size = at;
    }

    /** Adds levels as the first version of data pages has them: runs, after their length. */
    void addLevels(int[] levels, int count, int max) {
        reserve(Integer.BYTES);
        int start = size;
        size += Integer.BYTES;
        addRun(levels, count, RunDecoder.width(max));
        Bytes.putInt(data, start, size - start - Integer.BYTES);
    }

    /** Adds one run, repeated or bit-packed. Repeats inside a packed run are left to the codec. */
    void addRun(int[] values, int count, int width) {
        if (count == 0) {
            return;
        }
        if (Arrays.equals(values, 0, count - 1, values, 1, count)) {
            addVarint(count << 1);
            reserve(Integer.BYTES);
            Bytes.putInt(data, size, values[0]);
            size += (width + 7) / 8;
        } else {
            addVarint((((count + 7) / 8) << 1) | 1);
            addPacked(values, count, width);
        }
    }

    /** Packs values in groups of eight, the last of them filled up with zeros. */
    void addPacked(int[] values, int count, int width) {
        int end = size + (count + 7) / 8 * width;
        reserve(end - size);
        int at = size;
        long pending = 0;
        int bits = 0;
        for (int i = 0; i < count; i++) {
            pending |= (long) values[i] << bits;
            bits += width;
            if (bits >= Integer.SIZE) {
                Bytes.putInt(data, at, (int) pending);
                at += Integer.BYTES;
                pending >>>= Integer.SIZE;
                bits -= Integer.SIZE;
            }
        }
        Arrays.fill(data, at, end, (byte) 0);
        Bytes.putInt(data, at, (int) pending);
        size = end;
    }

    private void addVarint(int value) {
        int rest = value;
        for (; rest > 0x7F; rest >>>= 7) {
            addByte(rest | 0x80);
        }
        addByte(rest);
    }
}
