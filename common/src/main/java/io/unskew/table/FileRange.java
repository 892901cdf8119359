package io.unskew.table;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FSDataInputStream;

/** A byte range of an open file, which closing this leaves open. A file that ends before the range does is an error. */
public final class FileRange extends InputStream {
    private final FSDataInputStream in;
    private final long end;
    private long position;

    public FileRange(FSDataInputStream in, long start, long end) {
        this.in = in;
        this.position = start;
        this.end = end;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
        if (position >= end) {
            return -1;
        }
        if (in.getPos() != position) {
            in.seek(position);
        }
        int count = in.read(into, at, (int) Math.min(length, end - position));
        if (count < 0) {
            throw new EOFException();
        }
        position += count;
        return count;
    }
}
