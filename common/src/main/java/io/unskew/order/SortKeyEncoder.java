package io.unskew.order;

import io.unskew.data.Batch;
import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.KeyEncoder;
import io.unskew.data.LongColumn;
import io.unskew.data.WideColumn;
import io.unskew.data.Workspace;
import io.unskew.expr.Projection;
import io.unskew.expr.SortKey;
import java.util.List;

/** Encodes sort keys so that their bytes, compared unsigned, are in the order asked for. No key is a prefix of another. */
public final class SortKeyEncoder {
    private static final byte FIRST = 0x00;
    private static final byte LAST = (byte) 0xFF;
    /** A number's first byte is this plus its length if it is positive, and below it by its length if negative. */
    private static final int ZERO = 0x80;

    private static final int NUMBER = 1 + Long.BYTES;
    private static final long ONES = 0x0101010101010101L;

    private final List<SortKey> order;
    private final Projection projection;
    private byte[] scratch = {};

    public SortKeyEncoder(List<SortKey> order, Workspace workspace) {
        this.order = order;
        projection = new Projection(order.stream().map(SortKey::expr).toList(), workspace);
    }

    /** Returns each row's key, which lasts only until the next call. */
    public BytesColumn encode(Batch batch) {
        int rows = batch.rows();
        Batch values = projection.apply(batch);
        int[] starts = layOut(values);
        int[] at = starts.clone();
        for (int i = 0; i < order.size(); i++) {
            SortKey key = order.get(i);
            long flip = key.descending() ? -1 : 0;
            byte absent = key.nullsFirst() ? FIRST : LAST;
            switch (values.column(i)) {
                case LongColumn longs ->
                    putLongs(key.expr().type().isFloating() ? orderedBits(longs, rows) : longs, flip, absent, at);
                case WideColumn wides -> putWides(wides, flip, absent, at);
                case BytesColumn bytes -> putBytes(bytes, flip, absent, at);
            }
        }
        return new BytesColumn(scratch, starts, at, null);
    }

    /** Returns eight bytes of a key as a number, with zeros past its end. */
    public static long word(byte[] data, int at, int end) {
        return at >= end ? 0 : Long.reverseBytes(Bytes.getUpTo(data, at, Math.min(end, at + Long.BYTES)));
    }

    /** Returns doubles as numbers in the same order, with NaN above infinity. */
    private static LongColumn orderedBits(LongColumn doubles, int rows) {
        LongColumn bits = KeyEncoder.canonical(doubles, rows);
        long[] values = bits.values();
        for (int row = 0; row < rows; row++) {
            values[row] ^= (values[row] >> 63) >>> 1;
        }
        return bits;
    }

    private int[] layOut(Batch values) {
        int[] starts = new int[values.rows()];
        int fixed = 0;
        for (Column column : values.columns()) {
            fixed += column instanceof LongColumn ? NUMBER : 2 * NUMBER;
            if (column instanceof BytesColumn bytes) {
                bytes.addLengths(starts, values.rows());
            }
        }
        long total = 0;
        for (int row = 0; row < starts.length; row++) {
            int text = starts[row];
            starts[row] = (int) total;
            total += fixed + 2L * text;
        }
        scratch = Bytes.withRoom(scratch, total + Long.BYTES);
        return starts;
    }

    private void putLongs(LongColumn column, long flip, byte absent, int[] at) {
        for (int row = 0; row < at.length; row++) {
            if (column.isNull(row)) {
                scratch[at[row]++] = absent;
            } else {
                at[row] = putNumber(column.values()[row] ^ flip, at[row]);
            }
        }
    }

    private void putWides(WideColumn column, long flip, byte absent, int[] at) {
        for (int row = 0; row < at.length; row++) {
            if (column.isNull(row)) {
                scratch[at[row]++] = absent;
            } else {
                int position = putNumber(column.high()[row] ^ flip, at[row]);
                Bytes.putLong(scratch, position, Long.reverseBytes(column.low()[row] ^ flip));
                at[row] = position + Long.BYTES;
            }
        }
    }

    private int putNumber(long value, int at) {
        long sign = value >> 63;
        int bytes = (Long.SIZE + 7 - Long.numberOfLeadingZeros(value ^ sign)) >>> 3;
        scratch[at] = (byte) ((ZERO + bytes) ^ sign);
        Bytes.putLong(scratch, at + 1, Long.reverseBytes(value << -(Byte.SIZE * bytes)));
        return at + 1 + bytes;
    }

    /** Text ends in two zero bytes, so a zero byte inside it is followed by 0xFF. */
    private void putBytes(BytesColumn column, long flip, byte absent, int[] at) {
        byte[] data = column.data();
        for (int row = 0; row < at.length; row++) {
            int position = at[row];
            if (column.isNull(row)) {
                scratch[position] = absent;
                at[row] = position + 1;
                continue;
            }
            scratch[position++] = (byte) ZERO;
            int from = column.starts()[row];
            int end = column.ends()[row];
            while (from < end) {
                long word = Bytes.getUpTo(data, from, Math.min(end, from + Long.BYTES));
                int plain = Long.numberOfTrailingZeros((word - ONES) & ~word & (ONES << 7)) >>> 3;
                Bytes.putLong(scratch, position, word ^ flip);
                position += plain;
                from += plain;
                if (plain < Long.BYTES && from < end) {
                    scratch[position + 1] = (byte) ~flip;
                    position += 2;
                    from++;
                }
            }
            scratch[position] = (byte) flip;
            scratch[position + 1] = (byte) flip;
            at[row] = position + 2;
        }
    }
}
