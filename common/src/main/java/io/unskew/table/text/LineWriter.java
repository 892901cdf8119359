package io.unskew.table.text;

import io.unskew.data.Batch;
import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.Field;
import io.unskew.data.LongColumn;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.ValuePrinter;
import io.unskew.data.Values;
import io.unskew.data.WideColumn;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/**
 * Writes rows as delimited lines, straight into one reused buffer. Strings are copied and checked a word at a time, and
 * only those with a special byte reach the format's {@link Quoting}. Finishing closes the stream.
 */
public final class LineWriter implements Sink {
    /** Writes a value that may need care. It has room for twice its length, two quotes, and a delimiter. */
    public interface Quoting {
        /** Returns the end of what it wrote. */
        int write(Field column, byte[] data, int from, int to, byte[] out, int at);
    }

    /**
     * @param reserved a value that needs care although it has no special byte, as the empty one always does
     * @param special needs care, besides the delimiter, line ends and tabs
     * @param checksAllText whether every string needs care
     */
    public record Style(
            byte[] delimiter, byte[] nullText, byte[] reserved, byte special, boolean checksAllText, Quoting quoting) {}

    private static final int FLUSH_AT = 128 << 10;
    /** Every byte that a number, a boolean, a date or a timestamp can print. */
    private static final String PRINTED = "0123456789+-.: EINafeilnrstuy";

    private final OutputStream out;
    private final Field[] columns;
    private final Style style;
    private final ValuePrinter[] printers;
    private final long delimiters;
    private final long specials;
    private final boolean checksNumbers;
    /** What a row needs besides its strings. */
    private final int rowRoom;

    private byte[] buffer = {};
    private int used;
    private int footerLines;

    public LineWriter(OutputStream out, Schema columns, Style style) {
        this.out = out;
        this.columns = columns.fields().toArray(Field[]::new);
        this.style = style;
        printers = columns.types().stream().map(ValuePrinter::of).toArray(ValuePrinter[]::new);
        delimiters = Words.repeat(style.delimiter()[0]);
        specials = Words.repeat(style.special());
        checksNumbers = isPrinted(style.delimiter()[0])
                || isPrinted(style.special())
                || (style.reserved().length > 0 && isPrinted(style.reserved()[0]));
        int fieldRoom = style.delimiter().length + style.nullText().length + Long.BYTES;
        rowRoom = Long.BYTES
                + Arrays.stream(printers)
                        .mapToInt(printer -> printer.maxLength() + fieldRoom)
                        .sum();
    }

    /** Starts with header lines, the last of which names the columns, and will end with blank footer lines. */
    public LineWriter framed(int headerLines, int footerLines) {
        this.footerLines = footerLines;
        if (headerLines > 0) {
            blankLines(headerLines - 1);
            Field[] labels = Arrays.stream(columns)
                    .map(column -> new Field(column.name(), Type.STRING))
                    .toArray(Field[]::new);
            writeRow(
                    labels,
                    Arrays.stream(labels)
                            .map(label -> Values.repeat(label.type(), label.name(), 1))
                            .toArray(Column[]::new),
                    0);
        }
        return this;
    }

    @Override
    public void accept(Batch batch) {
        Column[] values = new Column[printers.length];
        for (int index = 0; index < values.length; index++) {
            Column column = batch.column(index);
            values[index] = checksNumbers || column instanceof BytesColumn
                    ? printers[index].print(column, batch.rows())
                    : column;
        }
        for (int row = 0; row < batch.rows(); row++) {
            writeRow(columns, values, row);
            if (used >= FLUSH_AT) {
                flush();
            }
        }
    }

    @Override
    public void finish() {
        blankLines(footerLines);
        flush();
        try {
            out.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void writeRow(Field[] fields, Column[] values, int row) {
        byte[] delimiter = style.delimiter();
        int at = used;
        makeRoom(at, 0);
        for (int index = 0; index < values.length; index++) {
            if (index > 0) {
                at = put(delimiter, at);
            }
            at = switch (values[index]) {
                case LongColumn longs ->
                    longs.isNull(row) ? put(style.nullText(), at) : printers[index].print(longs, row, buffer, at);
                case BytesColumn bytes ->
                    bytes.isNull(row)
                            ? put(style.nullText(), at)
                            : text(fields[index], bytes.data(), bytes.starts()[row], bytes.ends()[row], at);
                case WideColumn wides ->
                    wides.isNull(row) ? put(style.nullText(), at) : printers[index].print(wides, row, buffer, at);
            };
        }
        buffer[at] = '\n';
        used = at + 1;
    }

    private int put(byte[] bytes, int at) {
        if (bytes.length == 1) {
            buffer[at] = bytes[0];
        } else {
            System.arraycopy(bytes, 0, buffer, at, bytes.length);
        }
        return at + bytes.length;
    }

    private int text(Field column, byte[] data, int from, int to, int at) {
        int length = to - from;
        makeRoom(at, length);
        byte[] reserved = style.reserved();
        boolean careful = length == 0
                || to + Long.BYTES > data.length
                || (length == reserved.length && data[from] == reserved[0])
                || style.checksAllText();
        if (!careful) {
            byte[] target = buffer;
            long matches = 0;
            int done = 0;
            for (; length - done > Long.BYTES; done += Long.BYTES) {
                matches |= copyWord(data, from + done, target, at + done);
            }
            matches |= copyWord(data, from + done, target, at + done) << ((done - length) * Byte.SIZE);
            if (matches == 0) {
                return at + length;
            }
        }
        return style.quoting().write(column, data, from, to, buffer, at);
    }

    /** Returns the top bit of each special byte. */
    private long copyWord(byte[] data, int from, byte[] target, int at) {
        long word = Bytes.getLong(data, from);
        Bytes.putLong(target, at, word);
        return ~(Words.notControl(word) & Words.notEqual(word, delimiters) & Words.notEqual(word, specials))
                & Words.TOP_BITS;
    }

    private void makeRoom(int at, int textLength) {
        long needed = at + 2L * textLength + rowRoom;
        if (needed > buffer.length) {
            buffer = Bytes.withRoom(buffer, needed);
        }
    }

    private void blankLines(int count) {
        makeRoom(used, count);
        Arrays.fill(buffer, used, used + count, (byte) '\n');
        used += count;
    }

    private void flush() {
        try {
            out.write(buffer, 0, used);
            used = 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isPrinted(byte value) {
        return PRINTED.indexOf(value) >= 0;
    }
}
