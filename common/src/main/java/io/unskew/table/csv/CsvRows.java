package io.unskew.table.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import io.unskew.data.Batch;
import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.table.text.FieldRows;
import io.unskew.table.text.Limits;
import io.unskew.table.text.Lines;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Collects the fields that FastCSV finds into one array of bytes, with no object for a field or a row. */
final class CsvRows extends CsvCallbackHandler<CsvRows> implements FieldRows {
    private static final int FIRST_SIZE = 256;

    private final Lines source;
    private final CsvSyntax syntax;
    private final byte[] nullText;

    private byte[] data = new byte[FIRST_SIZE];
    /** Field i lies between entries i and i + 1. */
    private int[] bounds = new int[FIRST_SIZE];

    private boolean[] quoted = new boolean[FIRST_SIZE];
    private int[] firstFields = new int[FIRST_SIZE];
    private long[] lines = new long[FIRST_SIZE];
    private int fields;
    private int rows;

    CsvRows(Lines source, CsvSyntax syntax) {
        this.source = source;
        this.syntax = syntax;
        nullText = syntax.nullText(source.file().storage());
    }

    int rows() {
        return rows;
    }

    /** About the memory that the rows take. */
    int size() {
        return bounds[fields] + fields;
    }

    /** Counts from 0. The row after the last is the one being parsed. */
    long line(int row) {
        return lines[row];
    }

    /** Starts afresh, and leaves the old array to the columns that point into it. */
    void clear() {
        data = new byte[Math.min(data.length, Batch.BYTES)];
        fields = 0;
        rows = 0;
    }

    void dropLastRow() {
        fields = firstFields[--rows];
    }

    boolean isBlankLine(int row) {
        int field = firstFields[row];
        return fieldCount(row) == 1 && bounds[field] == bounds[field + 1] && !quoted[field];
    }

    /** Whether the row has only separators and spaces, as a spreadsheet saves an empty one. */
    boolean isEmptyRow(int row) {
        for (int at = bounds[firstFields[row]]; at < bounds[firstFields[row + 1]]; at++) {
            if (data[at] != ' ' && data[at] != '\t') {
                return false;
            }
        }
        return IntStream.range(firstFields[row], firstFields[row + 1]).noneMatch(field -> quoted[field]);
    }

    boolean isAllQuoted(int row) {
        return IntStream.range(firstFields[row], firstFields[row + 1]).allMatch(field -> quoted[field]);
    }

    /** Returns a row's fields, with one char for each byte. */
    List<String> cells(int row) {
        return IntStream.range(firstFields[row], firstFields[row + 1])
                .mapToObj(field ->
                        new String(data, bounds[field], bounds[field + 1] - bounds[field], StandardCharsets.ISO_8859_1))
                .toList();
    }

    @Override
    public int fieldCount(int row) {
        return firstFields[row + 1] - firstFields[row];
    }

    @Override
    public BytesColumn column(int field, int from, int to) {
        int[] starts = new int[to - from];
        int[] ends = new int[to - from];
        boolean[] nulls = new boolean[to - from];
        boolean anyNull = false;
        for (int index = 0; index < starts.length; index++) {
            int at = firstFields[from + index] + field;
            if (at < firstFields[from + index + 1]) {
                starts[index] = bounds[at];
                ends[index] = bounds[at + 1];
                nulls[index] = !quoted[at] && isNull(starts[index], ends[index]);
            } else {
                nulls[index] = true;
            }
            anyNull |= nulls[index];
        }
        return new BytesColumn(data, starts, ends, anyNull ? nulls : null);
    }

    @Override
    public String place(int row) {
        return source.place(lines[row], -1);
    }

    @Override
    public byte[] raw(int row) {
        String quote = String.valueOf(syntax.quote());
        List<String> cells = new ArrayList<>();
        for (String cell : cells(row)) {
            cells.add(
                    quoted[firstFields[row] + cells.size()]
                            ? quote + cell.replace(quote, quote + quote) + quote
                            : cell);
        }
        return source.restore(CsvSyntax.bytes(String.join(syntax.separator(), cells)));
    }

    @Override
    protected void beginRecord(long startingLine) {
        if (rows + 1 >= lines.length) {
            lines = Arrays.copyOf(lines, 2 * lines.length);
            firstFields = Arrays.copyOf(firstFields, lines.length);
        }
        lines[rows] = startingLine - 1;
    }

    @Override
    protected void addField(char[] chars, int start, int count, boolean wasQuoted) {
        int space = syntax.spaced() && !wasQuoted && count > 0 && chars[start] == ' ' ? 1 : 0;
        int from = start + space;
        int length = count - space;
        if (fields + 1 >= bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * bounds.length);
            quoted = Arrays.copyOf(quoted, bounds.length);
        }
        int at = bounds[fields];
        if (fields - firstFields[rows] >= Limits.FIELDS) {
            throw Limits.tooManyFields(place(rows));
        }
        if (at + length - bounds[firstFields[rows]] > Limits.LINE_BYTES) {
            throw Limits.lineTooLong(place(rows));
        }
        if (at + length + Long.BYTES > data.length) {
            data = Bytes.withRoom(data, (long) at + length + Long.BYTES);
        }
        byte[] target = data;
        for (int index = 0; index < length; index++) {
            target[at + index] = (byte) chars[from + index];
        }
        quoted[fields++] = wasQuoted;
        bounds[fields] = at + length;
    }

    @Override
    protected void setEmpty() {
        addField(new char[0], 0, 0, false);
    }

    @Override
    protected void setComment(char[] chars, int from, int length) {
        throw new IllegalStateException("comments are turned off");
    }

    @Override
    protected CsvRows buildRecord() {
        firstFields[++rows] = fields;
        return this;
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    /** FastCSV wants this only to compare rows, which is left to {@link RowDecoder}. */
    @Override
    protected int getFieldCount() {
        return 1;
    }

    private boolean isNull(int from, int to) {
        return from == to
                || (to - from == nullText.length && Arrays.equals(data, from, to, nullText, 0, nullText.length));
    }
}
