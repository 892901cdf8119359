package io.unskew.data;

import java.util.ArrayList;
import java.util.List;

/** Hashes key columns, the same in every JVM. As keys, -0.0 equals 0.0 and every NaN equals every other. */
public final class KeyEncoder {
    private static final long NULL_HASH = 0x5851F42D4C957F2DL;
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;
    private static final long MIX = 0xD6E8FEB86659FD93L;
    private static final long UNMIX = 0xCFEE444D8B59A89BL;

    private final List<Type> types;
    private final RowCodec codec;

    public KeyEncoder(List<Type> types) {
        this.types = types;
        codec = new RowCodec(types);
    }

    public static long mix(long value) {
        return scramble(value, MIX);
    }

    /** The inverse of {@link #mix}. */
    static long unmix(long hash) {
        return scramble(hash, UNMIX);
    }

    private static long scramble(long value, long factor) {
        long once = (value ^ (value >>> 32)) * factor;
        long twice = (once ^ (once >>> 32)) * factor;
        return twice ^ (twice >>> 32);
    }

    /** Maps a hash evenly onto 0 to {@code bound}, by its high bits; a {@link KeyIndex} uses the low ones. */
    public static int reduce(long hash, int bound) {
        return (int) (((hash >>> 32) * bound) >>> 32);
    }

    /** The n-th of a sequence of hashes that covers its range evenly at every length. */
    public static long evenlySpaced(long n) {
        return n * GOLDEN;
    }

    public Keys encode(Batch keys) {
        int rows = keys.rows();
        if (types.isEmpty()) {
            return new Keys(new long[rows], null, null, rows);
        }
        List<Column> columns = new ArrayList<>(keys.columns());
        for (int i = 0; i < types.size(); i++) {
            if (types.get(i).isFloating()) {
                columns.set(i, canonical((LongColumn) columns.get(i), rows));
            }
        }
        Column key = isPacked(types) ? codec.pack(new Batch(columns, rows)) : columns.getFirst();
        long[] hashes = key instanceof LongColumn longs ? hash(longs.values(), rows) : hash((BytesColumn) key, rows);
        boolean[] nulls = key.nulls();
        for (int row = 0; nulls != null && row < rows; row++) {
            hashes[row] = nulls[row] ? NULL_HASH : hashes[row];
        }
        return new Keys(hashes, key instanceof BytesColumn bytes ? bytes : null, nulls, rows);
    }

    static boolean isPacked(List<Type> types) {
        return types.size() > 1 || (types.size() == 1 && types.getFirst().layout() == Type.Layout.WIDE);
    }

    /** Returns doubles with one spelling for zero and one for NaN. */
    public static LongColumn canonical(LongColumn doubles, int rows) {
        long[] bits = new long[rows];
        for (int row = 0; row < rows; row++) {
            bits[row] = Double.doubleToLongBits(doubles.doubleAt(row) + 0.0);
        }
        return new LongColumn(bits, doubles.nulls());
    }

    private static long[] hash(long[] values, int rows) {
        long[] hashes = new long[rows];
        for (int row = 0; row < rows; row++) {
            hashes[row] = mix(values[row]);
        }
        return hashes;
    }

    private static long[] hash(BytesColumn column, int rows) {
        long[] hashes = new long[rows];
        byte[] data = column.data();
        for (int row = 0; row < rows; row++) {
            int at = column.starts()[row];
            int end = column.ends()[row];
            long hash = evenlySpaced(end - at);
            for (; end - at > Long.BYTES; at += Long.BYTES) {
                long word = hash ^ Bytes.getLong(data, at);
                hash = (word * MIX) ^ Math.multiplyHigh(word, MIX);
            }
            hashes[row] = mix(hash ^ Bytes.getUpTo(data, at, end));
        }
        return hashes;
    }
}
