package io.unskew.table;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * Reads parts of an open file in few requests. A short part is asked for by its position, because after a seek HDFS sends
 * the rest of the block, which is slow to abandon, and a sample reads thousands of short parts.
 */
public final class FileParts {
    public static final int SHORT = 256 << 10;
    private static final int SMALLEST_REQUEST = 16 << 10;

    private final FSDataInputStream in;
    private final long length;
    private byte[] fetched = {};
    private long fetchedAt;

    public FileParts(FSDataInputStream in, long length) {
        this.in = in;
        this.length = length;
    }

    /** Returns a short part. */
    public byte[] bytes(long from, long to) throws IOException {
        if (from < fetchedAt || to > fetchedAt + fetched.length) {
            byte[] bytes = new byte[(int) Math.max(to - from, Math.min(SMALLEST_REQUEST, length - from))];
            in.readFully(from, bytes);
            fetched = bytes;
            fetchedAt = from;
        }
        return Arrays.copyOfRange(fetched, (int) (from - fetchedAt), (int) (to - fetchedAt));
    }

    /** Returns a part of any length. Closing it leaves the file open. */
    public InputStream stream(long from, long to) throws IOException {
        return to - from <= SHORT ? new ByteArrayInputStream(bytes(from, to)) : new FileRange(in, from, to);
    }
}
