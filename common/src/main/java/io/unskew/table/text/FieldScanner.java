package io.unskew.table.text;

import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import java.util.Arrays;

/**
 * Splits a chunk of Hive text into fields, and copies none. It first marks the bytes that may end a field, 64 at a time
 * and without a branch, and then looks at those alone.
 */
public final class FieldScanner implements FieldRows {
    /** A chunk's array must be this much longer than its text. */
    public static final int SLACK = 64;

    /** Says where rows came from. */
    public interface Origin {
        /** The line counts from the first chunk, and the offset from the start of the current one. */
        String place(long line, int offset);

        default byte[] restore(byte[] row) {
            return row;
        }
    }

    private static final int WINDOW = 2048;

    private final Dialect dialect;
    private final Origin origin;
    private final boolean keepsBlankLines;
    private final int gap;
    private final boolean plain;
    private final int[] marks = new int[WINDOW + Long.BYTES];

    private byte[] data = {};
    /** For each row, its start less the delimiter's length, then the end of each field. */
    private int[] bounds = new int[2 * WINDOW];
    /** Where each row's bounds begin; one more entry ends the last row. */
    private int[] firstBounds = new int[WINDOW];
    /** Each row's line in the chunk, which differs from its index once a blank line is dropped. */
    private int[] rowLines = new int[WINDOW];

    private int used;
    private int rows;
    private int lines;
    private long linesBefore;

    public FieldScanner(Dialect dialect, boolean keepsBlankLines, Origin origin) {
        this.dialect = dialect;
        this.keepsBlankLines = keepsBlankLines;
        this.origin = origin;
        gap = dialect.delimiter().length;
        plain = gap == 1 && dialect.escape() == Dialect.NO_ESCAPE;
    }

    /** Splits whole lines, the last one ended too. Columns point into the chunk, so it must not change afterwards. */
    public void scanLines(byte[] chunk, int length) {
        begin(chunk);
        for (int from = 0; from < length; from += WINDOW) {
            int count = mark(from, Math.min(length, from + WINDOW));
            makeRoom(count);
            split(count, length);
        }
    }

    /** Splits rows that lie end to end and may hold line breaks, as the values of a SequenceFile do. */
    public void scanRecords(byte[] chunk, int[] ends, int count) {
        begin(chunk);
        byte delimiter = dialect.delimiter()[0];
        int at = 0;
        for (int record = 0; record < count; record++) {
            for (; at < ends[record]; at++) {
                if (chunk[at] == delimiter && separates(at, bounds[used - 1] + gap, ends[record])) {
                    makeRoom(1);
                    bounds[used++] = at;
                }
            }
            makeRoom(1);
            bounds[used++] = at;
            rowLines[rows] = lines++;
            firstBounds[++rows] = used;
            bounds[used++] = at - gap;
        }
    }

    public int rows() {
        return rows;
    }

    /** Counts the lines of all chunks so far, blank ones included. */
    long lines() {
        return linesBefore + lines;
    }

    /** Returns the chunk's first row that is on or after a line, or {@link #rows} if there is none. */
    int rowAtLine(long line) {
        int found = Arrays.binarySearch(rowLines, 0, rows, Math.clamp(line - linesBefore, 0, lines));
        return found < 0 ? ~found : found;
    }

    @Override
    public int fieldCount(int row) {
        return Math.min(firstBounds[row + 1] - firstBounds[row] - 1, dialect.maxFields());
    }

    @Override
    public BytesColumn column(int field, int from, int to) {
        int[] starts = new int[to - from];
        int[] ends = new int[to - from];
        boolean[] nulls = new boolean[to - from];
        boolean takesRest = field == dialect.maxFields() - 1;
        for (int index = 0; index < starts.length; index++) {
            int bound = firstBounds[from + index] + field;
            int last = firstBounds[from + index + 1] - 1;
            if (bound < last) {
                starts[index] = bounds[bound] + gap;
                ends[index] = bounds[takesRest ? last : bound + 1];
            } else {
                nulls[index] = true;
            }
        }
        return Cells.decode(dialect, new BytesColumn(data, starts, ends, nulls), starts.length);
    }

    @Override
    public String place(int row) {
        return origin.place(linesBefore + rowLines[row], bounds[firstBounds[row]] + gap);
    }

    @Override
    public byte[] raw(int row) {
        return origin.restore(
                Arrays.copyOfRange(data, bounds[firstBounds[row]] + gap, bounds[firstBounds[row + 1] - 1]));
    }

    private void begin(byte[] chunk) {
        data = chunk;
        linesBefore += lines;
        lines = 0;
        rows = 0;
        bounds[0] = -gap;
        used = 1;
    }

    private int mark(int from, int to) {
        byte[] text = data;
        int[] found = marks;
        long delimiters = Words.repeat(dialect.delimiter()[0]);
        int count = 0;
        for (int base = from; base < to; base += Long.SIZE) {
            long mask = 0;
            for (int offset = 0; offset < Long.SIZE; offset += Long.BYTES) {
                long word = Bytes.getLong(text, base + offset);
                mask |= Words.matches(Words.notControl(word) & Words.notEqual(word, delimiters)) << offset;
            }
            if (to - base < Long.SIZE) {
                mask &= (1L << (to - base)) - 1;
            }
            // Writing eight at a time, past the last mark, spares the branch that a varying count would mispredict.
            int next = count + Long.bitCount(mask);
            do {
                for (int index = 0; index < Long.BYTES; index++) {
                    found[count + index] = base + Long.numberOfTrailingZeros(mask);
                    mask &= mask - 1;
                }
                count += Long.BYTES;
            } while (count < next);
            count = next;
        }
        return count;
    }

    private void split(int count, int length) {
        byte[] text = data;
        int[] ends = bounds;
        byte delimiter = dialect.delimiter()[0];
        int size = used;
        for (int index = 0; index < count; index++) {
            int at = marks[index];
            byte found = text[at];
            if (found == delimiter) {
                if (plain || separates(at, ends[size - 1] + gap, length)) {
                    ends[size++] = at;
                }
            } else if (found == '\n' || found == '\r') {
                size = endLine(at, size);
            }
        }
        used = size;
    }

    private int endLine(int at, int boundsUsed) {
        int size = boundsUsed;
        int start = bounds[firstBounds[rows]] + gap;
        if (at < start) {
            // The LF of a CR LF.
            return size;
        }
        if (at > start || keepsBlankLines) {
            bounds[size++] = at;
            requireFewFields(size - 1);
            rowLines[rows] = lines;
            firstBounds[++rows] = size++;
        }
        lines++;
        bounds[size - 1] = (data[at] == '\r' && data[at + 1] == '\n' ? at + 2 : at + 1) - gap;
        return size;
    }

    private boolean separates(int at, int fieldStart, int limit) {
        int escapes = 0;
        while (at - escapes > fieldStart && data[at - escapes - 1] == dialect.escape()) {
            escapes++;
        }
        return at >= fieldStart && escapes % 2 == 0 && dialect.hasDelimiterAt(data, at, limit);
    }

    private void makeRoom(int markCount) {
        requireFewFields(used);
        if (used + 2 * markCount > bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * (used + markCount));
        }
        if (rows + markCount >= firstBounds.length) {
            firstBounds = Arrays.copyOf(firstBounds, 2 * (rows + markCount));
            rowLines = Arrays.copyOf(rowLines, firstBounds.length);
        }
    }

    private void requireFewFields(int size) {
        if (size - firstBounds[rows] > Limits.FIELDS) {
            throw Limits.tooManyFields(origin.place(lines(), bounds[firstBounds[rows]] + gap));
        }
    }
}
