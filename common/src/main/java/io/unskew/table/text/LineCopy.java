package io.unskew.table.text;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Copies and counts lines that end with LF, CR or CR LF. What it writes always ends with LF, so no lines are glued. */
final class LineCopy {
    static final long ALL = Long.MAX_VALUE;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LINE_FEEDS = Words.repeat((byte) '\n');
    private static final long RETURNS = Words.repeat((byte) '\r');

    private final InputStream in;
    private final byte[] buffer;
    private int position;
    private int limit;
    private boolean ended;
    private long counted;
    private byte previous = '\n';

    /** Reads the first buffer at once, which for a small file is all of it. */
    LineCopy(InputStream in, int bufferBytes) throws IOException {
        this.in = in;
        this.buffer = new byte[bufferBytes];
        fill();
    }

    boolean startsWithBinary() {
        for (int at = 0; at < Math.min(limit, 256); at++) {
            if (buffer[at] == 0) {
                return true;
            }
        }
        return false;
    }

    long skip(long lines, Runnable progress) throws IOException {
        return lines == 0 ? 0 : copy(lines, OutputStream.nullOutputStream(), progress);
    }

    /** Returns how many lines there were, up to {@code lines}. */
    long copy(long lines, OutputStream out, Runnable progress) throws IOException {
        counted = 0;
        byte written = '\n';
        while (counted < lines && (position < limit || fill())) {
            int from = position;
            if (lines == ALL) {
                countWords();
            }
            countBytes(limit, lines);
            if (position > from) {
                out.write(buffer, from, position - from);
                written = buffer[position - 1];
            }
            progress.run();
        }
        if (previous != '\n') {
            previous = '\n';
            counted++;
        }
        if (written != '\n') {
            out.write('\n');
        }
        return counted;
    }

    private void countWords() {
        while (position + Long.BYTES <= limit) {
            if (previous != '\r') {
                countWordsWithoutReturn();
            }
            countBytes(Math.min(position + Long.BYTES, limit), ALL);
        }
    }

    private void countWordsWithoutReturn() {
        int at = position;
        int feeds = 0;
        for (; at + Long.BYTES <= limit; at += Long.BYTES) {
            long word = (long) WORD.get(buffer, at);
            if ((~Words.notEqual(word, RETURNS) & Words.TOP_BITS) != 0) {
                break;
            }
            feeds += Long.bitCount(~Words.notEqual(word, LINE_FEEDS) & Words.TOP_BITS);
        }
        previous = at > position ? buffer[at - 1] : previous;
        position = at;
        counted += feeds;
    }

    private void countBytes(int end, long lines) {
        while (position < end && counted < lines) {
            // A CR ends its line only once the next byte is known not to be LF.
            previous = previous == '\r' && buffer[position] != '\n' ? (byte) '\n' : buffer[position++];
            counted += previous == '\n' ? 1 : 0;
        }
    }

    private boolean fill() throws IOException {
        position = 0;
        limit = ended ? 0 : in.readNBytes(buffer, 0, buffer.length);
        ended = limit < buffer.length;
        return limit > 0;
    }
}
