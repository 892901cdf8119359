package io.unskew.table.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.fs.FSDataInputStream;

/** A window that moves through one column chunk, so that only the current page of each column is in memory. */
final class ChunkInput extends InputStream {
    private final FSDataInputStream in;
    private final long chunkEnd;
    private final long dataEnd;
    private final int readAhead;
    private byte[] window = {};
    private int at;
    private int filled;
    /** The position in the file of the first byte after the window. */
    private long next;

    /** @param dataEnd the hard limit: some old writers understate the length of a chunk */
    ChunkInput(FSDataInputStream in, long start, long chunkEnd, long dataEnd, int readAhead) {
        this.in = in;
        this.chunkEnd = chunkEnd;
        this.dataEnd = dataEnd;
        this.readAhead = readAhead;
        next = start;
    }

    /** Holds the bytes last taken, until more are taken. */
    byte[] window() {
        return window;
    }

    /** Passes over the next bytes, and returns where they start in the window. */
    int take(int length) throws IOException {
        int held = filled - at;
        if (length < 0 || length - held > dataEnd - next) {
            throw new EOFException("a page runs past the end of the data");
        }
        if (length > held) {
            int missing = length - held;
            int fetch = Math.toIntExact(Math.max(missing, Math.min(chunkEnd - next, (long) missing + readAhead)));
            byte[] target = held + fetch <= window.length ? window : new byte[held + fetch];
            System.arraycopy(window, at, target, 0, held);
            in.seek(next);
            in.readFully(target, held, fetch);
            window = target;
            next += fetch;
            filled = held + fetch;
            at = 0;
        }
        at += length;
        return at - length;
    }

    @Override
    public int read() throws IOException {
        int from = take(1);
        return window[from] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int from = take(length);
        System.arraycopy(window, from, into, offset, length);
        return length;
    }
}
