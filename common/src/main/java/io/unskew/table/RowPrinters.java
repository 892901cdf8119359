package io.unskew.table;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.table.csv.CsvFormat;
import io.unskew.table.text.Dialect;
import io.unskew.table.text.LineWriter;
import io.unskew.table.text.TextFile;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Sinks for standard output. Each prints a header, also with no rows. Finishing flushes the stream and leaves it open. */
public final class RowPrinters {
    private RowPrinters() {}

    /** Tab-separated rows, with {@code \N} for null, and tabs, line ends and backslashes escaped. */
    public static Sink tabs(Schema columns, OutputStream out) {
        byte[] nullText = Dialect.HIVE_NULL.getBytes(StandardCharsets.UTF_8);
        LineWriter.Style style =
                new LineWriter.Style(new byte[] {'\t'}, nullText, nullText, (byte) '\\', false, RowPrinters::escape);
        return new LineWriter(leftOpen(out), columns, style).framed(1, 0);
    }

    public static Sink csv(Schema columns, OutputStream out) {
        return csv(columns, out, Storage.of(FormatKind.CSV));
    }

    /** CSV with every value exact, as in a table's folder. */
    public static Sink csv(Schema columns, OutputStream out, Storage storage) {
        try {
            return CsvFormat.writer(
                    TextFile.create(leftOpen(out), storage), columns, storage, CsvFormat.style(storage));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A table for a terminal, which no control character reaches. */
    public static Sink aligned(Schema columns, OutputStream out) {
        return new AlignedTable(columns, out);
    }

    private static int escape(Field column, byte[] data, int from, int to, byte[] out, int start) {
        int at = start;
        for (int index = from; index < to; index++) {
            int special = "\t\n\r\\".indexOf(data[index]);
            if (special >= 0) {
                out[at++] = '\\';
            }
            out[at++] = special >= 0 ? (byte) "tnr\\".charAt(special) : data[index];
        }
        return at;
    }

    private static OutputStream leftOpen(OutputStream target) {
        return new FilterOutputStream(target) {
            @Override
            public void write(byte[] data, int from, int length) throws IOException {
                out.write(data, from, length);
            }

            @Override
            public void close() throws IOException {
                flush();
            }
        };
    }
}
