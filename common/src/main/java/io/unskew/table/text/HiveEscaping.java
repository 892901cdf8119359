package io.unskew.table.text;

import io.unskew.data.Field;
import io.unskew.data.UnskewException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Escapes a value as Hive does, or refuses one that would not read back as itself. */
record HiveEscaping(Dialect dialect) implements LineWriter.Quoting {
    @Override
    public int write(Field column, byte[] data, int from, int to, byte[] out, int start) {
        boolean escapes = dialect.escape() != Dialect.NO_ESCAPE;
        byte[] delimiter = dialect.delimiter();
        int at = start;
        for (int index = from; index < to; index++) {
            byte next = data[index];
            boolean lineBreak = next == '\n' || next == '\r';
            if (escapes && (lineBreak || next == delimiter[0] || next == dialect.escape())) {
                out[at++] = (byte) dialect.escape();
                next = next == '\n' ? (byte) 'n' : next == '\r' ? (byte) 'r' : next;
            } else if (lineBreak) {
                throw refusal(column, data, from, to, "holds a line break", "--write escape=\\\\");
            }
            out[at++] = next;
        }
        if (!escapes) {
            // With the next delimiter in place, this also finds a value that ends in a part of a longer one.
            System.arraycopy(delimiter, 0, out, at, delimiter.length);
            for (int index = start; index < at; index++) {
                if (out[index] == delimiter[0] && dialect.hasDelimiterAt(out, index, out.length)) {
                    throw refusal(
                            column, data, from, to, "holds the delimiter", "--write escape=\\\\ or another delimiter");
                }
            }
        }
        if (Arrays.equals(out, start, at, dialect.nullText(), 0, dialect.nullText().length)) {
            throw refusal(column, data, from, to, "would read back as null", "--write null=TEXT");
        }
        return at;
    }

    private static UnskewException refusal(Field column, byte[] data, int from, int to, String why, String option) {
        return new UnskewException("%s (column %s) %s, so plain text cannot hold it. Use %s, or --format csv or parquet"
                .formatted(
                        RowDecoder.show(new String(data, from, to - from, StandardCharsets.UTF_8)),
                        column.name(),
                        why,
                        option));
    }
}
