package io.unskew.table.parquet;

import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.LongColumn;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads plain values. Strings point into the page, which must go on for {@link Long#BYTES} past them. */
final class PlainDecoder implements ValueDecoder {
    private final Leaf leaf;
    private final byte[] data;
    private final int end;
    private int at;
    private int booleansRead;

    PlainDecoder(Leaf leaf, byte[] data, int from, int to) {
        this.leaf = leaf;
        this.data = data;
        at = from;
        end = to;
    }

    @Override
    public Column read(int count) {
        if (leaf.physical() == Leaf.Physical.BOOLEAN) {
            return booleans(count);
        }
        if (leaf.physical() == Leaf.Physical.BYTES) {
            return strings(count);
        }
        require((long) count * leaf.width());
        int from = at;
        at += count * leaf.width();
        return leaf.physical() == Leaf.Physical.FIXED ? fixed(from, count) : numbers(from, count);
    }

    private void require(long bytes) {
        if (bytes > end - at) {
            throw new IllegalStateException("a page ends before its values do");
        }
    }

    private Column booleans(int count) {
        require((booleansRead + count + 7L) / 8);
        long[] values = new long[count];
        for (int i = 0; i < count; i++, booleansRead++) {
            values[i] = (data[at + (booleansRead >>> 3)] >>> (booleansRead & 7)) & 1L;
        }
        return new LongColumn(values, null);
    }

    private Column numbers(int from, int count) {
        long[] values = new long[count];
        switch (leaf.physical()) {
            case INT32 -> ints(from, values);
            case FLOAT -> {
                ints(from, values);
                for (int i = 0; i < count; i++) {
                    values[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) values[i]));
                }
            }
            case SHORT_DECIMAL -> shortDecimals(from, values);
            default ->
                ByteBuffer.wrap(data, from, count * Long.BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .asLongBuffer()
                        .get(values);
        }
        return new LongColumn(values, null);
    }

    private void ints(int from, long[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = Bytes.getInt(data, from + i * Integer.BYTES);
        }
    }

    private void shortDecimals(int from, long[] values) {
        int width = leaf.width();
        for (int i = 0; i < values.length; i++) {
            values[i] = Long.reverseBytes(Bytes.getLong(data, from + i * width)) >> (Long.SIZE - Byte.SIZE * width);
        }
    }

    private Column fixed(int from, int count) {
        int[] starts = new int[count];
        int[] ends = new int[count];
        for (int i = 0; i < count; i++) {
            starts[i] = from + i * leaf.width();
            ends[i] = starts[i] + leaf.width();
        }
        return new BytesColumn(data, starts, ends, null);
    }

    private Column strings(int count) {
        require((long) count * Integer.BYTES);
        int[] starts = new int[count];
        int[] ends = new int[count];
        int next = at;
        for (int i = 0; i < count; i++) {
            int length = Bytes.getInt(data, next);
            next += Integer.BYTES;
            if (length < 0 || length > end - next) {
                throw new IllegalStateException("a string is longer than its page");
            }
            starts[i] = next;
            next += length;
            ends[i] = next;
        }
        at = next;
        return new BytesColumn(data, starts, ends, null);
    }
}
