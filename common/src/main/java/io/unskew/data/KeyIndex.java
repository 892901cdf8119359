package io.unskew.data;

import java.util.Arrays;
import java.util.List;

/**
 * Numbers distinct keys from 0, in order of arrival: the one hash table behind joins, groups and hot keys. Threads may
 * call {@link #find} at once while none adds.
 */
public final class KeyIndex {
    public static final int ABSENT = -1;
    /** At worst: a table that has just doubled, and the entries by number. */
    public static final int BYTES_PER_KEY = 72;
    /** A table of fewer slots stays in the cache by itself. */
    private static final int CACHED_SLOTS = 1 << 14;

    private final List<Type> types;
    /** For each slot a hash, then the key's offset in the high half and its number plus one in the low half. */
    private long[] slots;
    /** By number: a 64-bit key's hash, or where a longer key's length and bytes are. */
    private long[] entries;

    private byte[] data = {};
    private int used;
    private int size;
    private int widest;
    private int nullNumber = ABSENT;

    public KeyIndex(List<Type> types, int expectedKeys) {
        this.types = types;
        slots = new long[2 * slotsFor(expectedKeys)];
        entries = new long[Math.max(16, expectedKeys)];
    }

    /** Indexes a few distinct keys, with so much room that the usual miss ends at its first slot. */
    public static KeyIndex of(List<Type> types, Block keys) {
        KeyIndex index = new KeyIndex(types, Math.max(keys.rows(), Math.min(16 * keys.rows(), CACHED_SLOTS / 4)));
        KeyEncoder encoder = new KeyEncoder(types);
        new RowCodec(types).unpack(keys, batch -> index.add(encoder.encode(batch)));
        return index;
    }

    /** The bytes of the longest key. */
    public int widest() {
        return widest;
    }

    public int size() {
        return size;
    }

    public long bytes() {
        return ((long) slots.length + entries.length) * Long.BYTES + data.length;
    }

    /** Returns each row's key number, giving new keys the next ones. */
    public int[] add(Keys keys) {
        makeRoom(size + keys.rows());
        int[] numbers = prefetch(keys);
        long[] hashes = keys.hashes();
        BytesColumn bytes = keys.bytes();
        for (int row = 0; row < keys.rows(); row++) {
            if (keys.isNull(row)) {
                nullNumber = nullNumber == ABSENT ? size++ : nullNumber;
                numbers[row] = nullNumber;
                continue;
            }
            int slot = bytes == null ? locate(hashes[row]) : locate(hashes[row], bytes, row);
            if (slots[slot + 1] == 0) {
                int offset = bytes == null ? 0 : store(bytes, row);
                entries[size++] = bytes == null ? hashes[row] : offset;
                slots[slot] = hashes[row];
                slots[slot + 1] = ((long) offset << 32) | size;
            }
            numbers[row] = (int) slots[slot + 1] - 1;
        }
        return numbers;
    }

    /** Returns each row's key number, or {@link #ABSENT}. */
    public int[] find(Keys keys) {
        int[] numbers = prefetch(keys);
        long[] hashes = keys.hashes();
        BytesColumn bytes = keys.bytes();
        if (bytes == null) {
            for (int row = 0; row < numbers.length; row++) {
                numbers[row] = (int) slots[locate(hashes[row]) + 1] - 1;
            }
        } else {
            for (int row = 0; row < numbers.length; row++) {
                numbers[row] = (int) slots[locate(hashes[row], bytes, row) + 1] - 1;
            }
        }
        boolean[] nulls = keys.nulls();
        for (int row = 0; nulls != null && row < numbers.length; row++) {
            numbers[row] = nulls[row] ? nullNumber : numbers[row];
        }
        return numbers;
    }

    /** Returns the keys with the given numbers. */
    public Batch keys(int[] numbers) {
        int rows = numbers.length;
        if (types.isEmpty()) {
            return new Batch(List.of(), rows);
        }
        long[] values = Gather.longs(entries, numbers, rows);
        boolean[] nulls = nullNumber == ABSENT ? null : new boolean[rows];
        for (int row = 0; nulls != null && row < rows; row++) {
            nulls[row] = numbers[row] == nullNumber;
        }
        if (types.size() == 1 && types.getFirst().layout() == Type.Layout.LONG) {
            Arrays.setAll(values, row -> KeyEncoder.unmix(values[row]));
            return new Batch(List.of(new LongColumn(values, nulls)), rows);
        }
        int[] starts = new int[rows];
        int[] ends = new int[rows];
        for (int row = 0; row < rows; row++) {
            if (numbers[row] != nullNumber) {
                starts[row] = (int) values[row] + Integer.BYTES;
                ends[row] = starts[row] + Bytes.getInt(data, (int) values[row]);
            }
        }
        return KeyEncoder.isPacked(types)
                ? new RowCodec(types).unpack(data, starts, rows)
                : new Batch(List.of(new BytesColumn(data, starts, ends, nulls)), rows);
    }

    /** Touches each row's slot in a loop with no branch, where the cache misses overlap. Returns room for the answers. */
    private int[] prefetch(Keys keys) {
        int[] touched = new int[keys.rows()];
        if (slots.length > 2 * CACHED_SLOTS) {
            long[] hashes = keys.hashes();
            for (int row = 0; row < touched.length; row++) {
                touched[row] = (int) (slots[home(hashes[row]) + 1] >>> 32);
            }
            for (int row = 0; used > 0 && row < touched.length; row++) {
                touched[row] = data[touched[row]];
            }
        }
        return touched;
    }

    private int home(long hash) {
        return ((int) hash << 1) & (slots.length - 1);
    }

    /** Returns the hash's slot, or the free one where it belongs. */
    private int locate(long hash) {
        int slot = home(hash);
        while (slots[slot] != hash && slots[slot + 1] != 0) {
            slot = (slot + 2) & (slots.length - 1);
        }
        return slot;
    }

    private int locate(long hash, BytesColumn bytes, int row) {
        int slot = home(hash);
        while (slots[slot + 1] != 0 && !(slots[slot] == hash && holds((int) (slots[slot + 1] >>> 32), bytes, row))) {
            slot = (slot + 2) & (slots.length - 1);
        }
        return slot;
    }

    private boolean holds(int offset, BytesColumn bytes, int row) {
        int start = offset + Integer.BYTES;
        return Arrays.equals(
                data, start, start + Bytes.getInt(data, offset), bytes.data(), bytes.starts()[row], bytes.ends()[row]);
    }

    private int store(BytesColumn bytes, int row) {
        int offset = used;
        int length = bytes.length(row);
        data = Bytes.withRoom(data, (long) offset + Integer.BYTES + length + Block.SLACK);
        Bytes.putInt(data, offset, length);
        System.arraycopy(bytes.data(), bytes.starts()[row], data, offset + Integer.BYTES, length);
        used += Integer.BYTES + length;
        widest = Math.max(widest, length);
        return offset;
    }

    /** A table is at most half full, and a small one a quarter, since each further probe is a mispredicted branch. */
    private static int slotsFor(int keys) {
        int least = Math.max(16, Math.max(2 * keys, Math.min(4 * keys, 2 * CACHED_SLOTS)));
        return 2 * Integer.highestOneBit(least - 1);
    }

    private void makeRoom(int keys) {
        if (keys > entries.length) {
            entries = Arrays.copyOf(entries, Math.max(keys, 2 * entries.length));
        }
        if (2 * slotsFor(keys) > slots.length) {
            long[] old = slots;
            slots = new long[2 * slotsFor(keys)];
            for (int from = 0; from < old.length; from += 2) {
                if (old[from + 1] != 0) {
                    int slot = home(old[from]);
                    while (slots[slot + 1] != 0) {
                        slot = (slot + 2) & (slots.length - 1);
                    }
                    slots[slot] = old[from];
                    slots[slot + 1] = old[from + 1];
                }
            }
        }
    }
}
