package io.unskew.table.parquet;

import io.unskew.data.Bytes;
import java.util.Arrays;

/**
 * The distinct values of a column chunk, as its dictionary page. It takes whole pages of plain values, so that one loop
 * serves every type, and a page for which it does not pay can be written as it is.
 */
final class PageDictionary {
    private static final long MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;
    /** What the table takes for each value, beside the value itself. */
    private static final int ENTRY_BYTES = 24;

    private final int width;
    private final int limit;
    private final PageBuffer values = new PageBuffer();
    /** Open addressing; each slot holds an id plus one. */
    private int[] slots = new int[64];

    private long[] hashes = new long[32];
    private int[] offsets = new int[33];
    private int size;
    private long valuesSeen;
    private long bytesSeen;

    /**
     * @param width as {@link Leaf#width}
     * @param limit the most bytes to hold
     */
    PageDictionary(int width, int limit) {
        this.width = width;
        this.limit = limit;
    }

    int size() {
        return size;
    }

    int idWidth() {
        return RunDecoder.width(Math.max(1, size - 1));
    }

    PageBuffer page() {
        return values;
    }

    /**
     * Finds the ids of a page's values. Returns false, with the page's values forgotten, once the dictionary is too
     * large or saves nothing; it takes no more pages after that.
     */
    boolean encode(PageBuffer plain, int count, int[] ids) {
        int before = size;
        valuesSeen += count;
        bytesSeen += plain.size();
        if (lookUp(plain.data(), count, ids) && values.size() + valuesSeen * idWidth() / Byte.SIZE < bytesSeen) {
            return true;
        }
        size = before;
        values.truncate(offsets[size]);
        return false;
    }

    private boolean lookUp(byte[] plain, int count, int[] ids) {
        int at = 0;
        for (int i = 0; i < count; i++) {
            int length = width > 0 ? width : Integer.BYTES + Bytes.getInt(plain, at);
            long hash = hash(plain, at, length);
            int slot = slot(hash);
            int id = slots[slot] - 1;
            while (id >= 0 && !(hashes[id] == hash && holds(id, plain, at, length))) {
                slot = (slot + 1) & (slots.length - 1);
                id = slots[slot] - 1;
            }
            if (id < 0) {
                if ((long) values.size() + length + (long) size * ENTRY_BYTES > limit) {
                    return false;
                }
                id = insert(slot, hash, plain, at, length);
            }
            ids[i] = id;
            at += length;
        }
        return true;
    }

    /** Two values of one length, up to eight bytes, have equal hashes only if they are equal. */
    private static long hash(byte[] plain, int at, int length) {
        if (length <= Long.BYTES) {
            return (Bytes.getLong(plain, at) & (-1L >>> (Long.SIZE - Byte.SIZE * length))) * MULTIPLIER;
        }
        long hash = 0;
        int last = at + length - Long.BYTES;
        for (int word = at; word < last; word += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ Bytes.getLong(plain, word)) * MULTIPLIER, 31);
        }
        return (hash ^ Bytes.getLong(plain, last)) * MULTIPLIER;
    }

    private int slot(long hash) {
        return (int) (((hash ^ (hash >>> 32)) * MULTIPLIER) >>> 32) & (slots.length - 1);
    }

    private boolean holds(int id, byte[] plain, int at, int length) {
        return length <= Long.BYTES
                ? width > 0 || offsets[id + 1] - offsets[id] == length
                : Arrays.equals(values.data(), offsets[id], offsets[id + 1], plain, at, at + length);
    }

    private int insert(int slot, long hash, byte[] plain, int at, int length) {
        int id = size++;
        values.add(plain, at, length);
        hashes[id] = hash;
        offsets[size] = values.size();
        slots[slot] = size;
        if (size == hashes.length) {
            grow();
        }
        return id;
    }

    private void grow() {
        hashes = Arrays.copyOf(hashes, 2 * size);
        offsets = Arrays.copyOf(offsets, 2 * size + 1);
        slots = new int[4 * size];
        for (int id = 0; id < size; id++) {
            int slot = slot(hashes[id]);
            while (slots[slot] != 0) {
                slot = (slot + 1) & (slots.length - 1);
            }
            slots[slot] = id + 1;
        }
    }
}
