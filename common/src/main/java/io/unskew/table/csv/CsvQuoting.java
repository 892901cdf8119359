package io.unskew.table.csv;

import io.unskew.data.Field;
import io.unskew.data.UnskewException;
import io.unskew.table.text.LineWriter;
import io.unskew.table.text.RowDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Quotes the values that need it: the empty string, one that spells null, and any with a separator, quote or line break. */
record CsvQuoting(CsvSyntax syntax, byte[] nullText) implements LineWriter.Quoting {
    @Override
    public int write(Field column, byte[] data, int from, int to, byte[] out, int start) {
        if (!needsQuotes(data, from, to)) {
            System.arraycopy(data, from, out, start, to - from);
            return start + to - from;
        }
        if (syntax.quote() == CsvSyntax.NONE) {
            throw new UnskewException(
                    "%s (column %s) needs quotes, which this CSV has turned off. Use --write 'quote=\"'"
                            .formatted(
                                    RowDecoder.show(new String(data, from, to - from, StandardCharsets.UTF_8)),
                                    column.name()));
        }
        int at = start;
        out[at++] = (byte) syntax.quote();
        for (int index = from; index < to; index++) {
            byte next = data[index];
            if (next == syntax.quote() || next == syntax.escape()) {
                out[at++] = next;
            }
            out[at++] = next;
        }
        out[at] = (byte) syntax.quote();
        return at + 1;
    }

    private boolean needsQuotes(byte[] data, int from, int to) {
        byte separator = (byte) syntax.separator().charAt(0);
        for (int index = from; index < to; index++) {
            byte next = data[index];
            if (next == separator
                    || next == '\n'
                    || next == '\r'
                    || next == syntax.quote()
                    || next == syntax.escape()) {
                return true;
            }
        }
        return from == to || Arrays.equals(data, from, to, nullText, 0, nullText.length);
    }
}
