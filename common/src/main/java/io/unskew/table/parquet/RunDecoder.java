package io.unskew.table.parquet;

import io.unskew.data.Bytes;
import java.util.Arrays;

/**
 * Reads Parquet's mix of repeated and bit-packed runs, which holds levels and dictionary ids. The array must go on for
 * {@link Long#BYTES} past the runs, so that each value is one load.
 */
final class RunDecoder {
    private final byte[] data;
    private final int end;
    private final int width;
    private int at;
    private int left;
    private boolean packed;
    private int repeated;
    private long bit;

    RunDecoder(byte[] data, int from, int to, int width) {
        if (width < 0 || width > Integer.SIZE || from > to || to > data.length - Long.BYTES) {
            throw new IllegalArgumentException("a page's runs do not fit it");
        }
        this.data = data;
        this.width = width;
        at = from;
        end = to;
    }

    /** Returns the bits that values up to {@code max} take. */
    static int width(int max) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(max);
    }

    /** Passes over the next values if one run says that they all equal {@code value}. */
    boolean skipIfAll(int value, int count) {
        if (left == 0) {
            startRun();
        }
        if (packed || repeated != value || left < count) {
            return false;
        }
        left -= count;
        return true;
    }

    void read(int[] into, int count) {
        for (int done = 0; done < count; ) {
            if (left == 0) {
                startRun();
            }
            int take = Math.min(left, count - done);
            if (packed) {
                unpack(into, done, done + take);
            } else {
                Arrays.fill(into, done, done + take, repeated);
            }
            left -= take;
            done += take;
        }
    }

    private void unpack(int[] into, int from, int to) {
        long mask = (1L << width) - 1;
        long next = bit;
        for (int i = from; i < to; i++, next += width) {
            into[i] = (int) ((Bytes.getLong(data, (int) (next >>> 3)) >>> (next & 7)) & mask);
        }
        bit = next;
    }

    private void startRun() {
        long header = 0;
        int shift = 0;
        do {
            if (at >= end || shift > Integer.SIZE) {
                throw new IllegalStateException("a page ends before its values do");
            }
            header |= (data[at] & 0x7FL) << shift;
            shift += 7;
        } while (data[at++] < 0);
        packed = (header & 1) != 0;
        long count = header >>> 1;
        if (packed) {
            // A writer may leave out the padding of its last group.
            int bytes = (int) Math.min(count * width, end - at);
            left = Math.toIntExact(width == 0 ? count * 8 : bytes * 8L / width);
            bit = at * 8L;
            at += bytes;
        } else {
            int bytes = (width + 7) / 8;
            left = Math.toIntExact(count);
            repeated = (int) (Bytes.getLong(data, at) & ((1L << (8 * bytes)) - 1));
            at += bytes;
        }
    }
}
