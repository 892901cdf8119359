package io.unskew.data;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;

/**
 * Rows that a {@link RowCodec} packed, end to end in the first {@code length} bytes. At least {@link #SLACK} more bytes
 * follow, so that a reader may fetch a whole word anywhere.
 */
public record Block(byte[] data, int length, int rows) implements Serializable {
    public static final int SLACK = Long.BYTES;
    /** The size of the header that {@link #write} adds. */
    public static final int HEADER = 2 * Integer.BYTES;

    public static Block read(DataInput in) throws IOException {
        int length = in.readInt();
        int rows = in.readInt();
        byte[] data = new byte[length + SLACK];
        in.readFully(data, 0, length);
        return new Block(data, length, rows);
    }

    public void write(DataOutput out) throws IOException {
        out.writeInt(length);
        out.writeInt(rows);
        out.write(data, 0, length);
    }

    /** Returns where each row starts, and last where the block ends. */
    public int[] offsets() {
        int[] offsets = new int[rows + 1];
        int at = 0;
        for (int row = 0; row < rows; row++) {
            offsets[row] = at;
            at = RowCodec.end(data, at);
        }
        offsets[rows] = at;
        return offsets;
    }
}
