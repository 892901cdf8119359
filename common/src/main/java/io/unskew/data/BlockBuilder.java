package io.unskew.data;

import java.util.Arrays;

/** Collects packed rows. */
public final class BlockBuilder {
    private byte[] data = new byte[Block.SLACK];
    private int length;
    private int rows;

    public int length() {
        return length;
    }

    public int rows() {
        return rows;
    }

    /** Makes room for this many bytes in all, and no more. */
    public void reserve(int bytes) {
        if (data.length < bytes + Block.SLACK) {
            data = Arrays.copyOf(data, bytes + Block.SLACK);
        }
    }

    /** Adds the row or rows in a range of bytes. */
    public void add(byte[] source, int from, int to, int count) {
        int end = length + to - from;
        if (end > data.length - Block.SLACK) {
            data = Bytes.withRoom(data, (long) end + Block.SLACK);
        }
        System.arraycopy(source, from, data, length, to - from);
        length = end;
        rows += count;
    }

    public void add(BytesColumn packed, int row) {
        add(packed.data(), packed.starts()[row], packed.ends()[row], 1);
    }

    /** Returns the rows so far and starts again in the same array, so the block lasts only until the next add. */
    public Block drain() {
        Block block = new Block(data, length, rows);
        length = 0;
        rows = 0;
        return block;
    }
}
