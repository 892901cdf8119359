package io.unskew.table.text;

import java.io.IOException;
import java.util.Arrays;

/** Cuts a stream into chunks of whole lines, each in a new array that fits the processor's cache unless a line is longer. */
final class LineChunks implements FieldScanner.Origin {
    static final int CHUNK = 128 << 10;

    private final Lines lines;
    private final int size;
    private byte[] data = {};
    private int length;
    private int filled;
    private long offset;
    private boolean ended;

    LineChunks(Lines lines, int size) {
        this.lines = lines;
        // One byte more than the text, so that the first read already meets its end.
        this.size = lines.verbatim() ? (int) Math.min(size - 1, lines.sizeHint()) + 1 : size;
    }

    /** Scans the next chunk, or returns false at the end. */
    boolean scanNext(FieldScanner scanner) throws IOException {
        int carried = filled - length;
        if (ended && carried == 0) {
            return false;
        }
        offset += length;
        byte[] previous = data;
        data = new byte[carried + size + 1 + FieldScanner.SLACK];
        System.arraycopy(previous, length, data, 0, carried);
        filled = carried;
        while ((length = fill()) == 0 && !ended) {
            if (filled > Limits.LINE_BYTES) {
                throw Limits.lineTooLong(lines.place(scanner.lines(), offset));
            }
            data = Arrays.copyOf(data, Math.min(2 * filled, Limits.LINE_BYTES + 1) + 1 + FieldScanner.SLACK);
        }
        scanner.scanLines(data, length);
        return length > 0;
    }

    @Override
    public String place(long line, int offsetInChunk) {
        return lines.place(line, offset + offsetInChunk);
    }

    @Override
    public byte[] restore(byte[] row) {
        return lines.restore(row);
    }

    /** Returns where the last whole line ends. */
    private int fill() throws IOException {
        int room = data.length - FieldScanner.SLACK - 1;
        filled += lines.stream().readNBytes(data, filled, room - filled);
        ended = filled < room;
        if (ended && filled > 0 && data[filled - 1] != '\n') {
            data[filled++] = '\n';
        }
        int end = filled;
        while (end > 0 && data[end - 1] != '\n' && (data[end - 1] != '\r' || end == filled)) {
            end--;
        }
        return end;
    }
}
