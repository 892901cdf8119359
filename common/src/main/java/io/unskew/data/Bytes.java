package io.unskew.data;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Whole words in byte arrays, at any offset, little-endian. */
public final class Bytes {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int MAX_ARRAY = Integer.MAX_VALUE - 16;

    private Bytes() {}

    public static long getLong(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    /** Returns the bytes from {@code at} to {@code end}, at most eight, with zeros above them. */
    public static long getUpTo(byte[] bytes, int at, int end) {
        if (at <= bytes.length - Long.BYTES) {
            int half = (end - at) * (Byte.SIZE / 2);
            return getLong(bytes, at) & ~(-1L << half << half);
        }
        long word = 0;
        for (int last = end - 1; last >= at; last--) {
            word = (word << Byte.SIZE) | (bytes[last] & 0xFF);
        }
        return word;
    }

    public static void putLong(byte[] bytes, int at, long value) {
        LONGS.set(bytes, at, value);
    }

    public static int getInt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    public static void putInt(byte[] bytes, int at, int value) {
        INTS.set(bytes, at, value);
    }

    /** Returns the array, or a longer copy of it, with room for {@code needed} bytes. */
    public static byte[] withRoom(byte[] bytes, long needed) {
        if (needed <= bytes.length) {
            return bytes;
        }
        if (needed > MAX_ARRAY) {
            throw new UnskewException(
                    "a batch of rows needs more than 2 GB: some value or expression result is too large");
        }
        return Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, (int) needed, MAX_ARRAY));
    }
}
