package io.unskew.table.text;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueParser;
import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.FileSystems;
import io.unskew.table.FormatKind;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses the wanted fields of text rows, a column at a time, and reports the rows that do not fit. */
public final class RowDecoder {
    /** Bounds a batch of a very wide table. */
    private static final int MAX_CELLS = 1 << 18;

    private static final int MAX_SHOWN = 60;

    private final Table table;
    private final Schema wanted;
    private final int[] fields;
    private final int fieldCount;
    private final boolean emptyIsString;
    private final BadRows badRows;
    private final List<ValueParser> parsers;
    private @Nullable String @Nullable [] problems;

    /**
     * @param fields for each of the scan's columns, its field in the file, or -1 if the file lacks it
     * @param fieldCount how many fields the file's first row has
     * @param emptyIsString whether an empty value that is not null misfits an inferred type
     */
    public RowDecoder(TableScan scan, int[] fields, int fieldCount, boolean emptyIsString, BadRows badRows) {
        this.table = scan.table();
        this.wanted = scan.table().columns().select(scan.columns());
        this.fields = fields;
        this.fieldCount = fieldCount;
        this.emptyIsString = emptyIsString;
        this.badRows = badRows;
        parsers = wanted.types().stream().map(ValueParser::of).toList();
    }

    /** Takes each column from the field at its own position. */
    public static RowDecoder positional(TableScan scan, int fieldCount, BadRows badRows) {
        return new RowDecoder(
                scan, scan.columns().stream().mapToInt(Integer::intValue).toArray(), fieldCount, false, badRows);
    }

    /** Refuses a file whose first row is one field, which holds a likely delimiter, in a table of several columns. */
    public static void requireDelimiter(Table table, String place, String onlyField) {
        int likely = onlyField
                .chars()
                .filter(next -> "\t,;|\1".indexOf(next) >= 0)
                .findFirst()
                .orElse(-1);
        if (table.columns().size() > 1 && likely >= 0) {
            throw new UnskewException(
                    "%s: the first row is one field, %s, but %s has %d columns. If the delimiter is another, use --read '%s.delimiter=%s'"
                            .formatted(
                                    place,
                                    show(onlyField),
                                    table.name(),
                                    table.columns().size(),
                                    table.name(),
                                    visible(Character.toString(likely))));
        }
    }

    /** Refuses a file that has more fields than inference saw, since the job would lose them without a word. */
    public static void requireInferred(Table table, DataFile file, int fieldCount) {
        if (table.inferred() && fieldCount > table.columns().size()) {
            throw new UnskewException(
                    "%s has columns that the files sampled to infer %s lack. Declare them all with --schema"
                            .formatted(FileSystems.display(file.path()), table.name()));
        }
    }

    /** Quotes a value for a message: short, and with no control character. */
    public static String show(String value) {
        return "'" + visible(value.length() > MAX_SHOWN ? value.substring(0, MAX_SHOWN) + "..." : value) + "'";
    }

    public void decode(FieldRows rows, int from, int to, Sink sink) {
        int most = Math.clamp(MAX_CELLS / Math.max(1, fields.length), 1, 2 * Batch.ROWS);
        int step = Math.ceilDiv(to - from, Math.max(1, Math.ceilDiv(to - from, most)));
        for (int at = from; at < to && sink.wantsMore(); at += step) {
            Batch batch = decode(rows, at, Math.min(to, at + step));
            if (batch.rows() > 0) {
                sink.accept(batch);
            }
        }
    }

    private Batch decode(FieldRows rows, int from, int to) {
        int count = to - from;
        problems = null;
        for (int row = from; row < to; row++) {
            if (rows.fieldCount(row) != fieldCount) {
                blame(row - from, count, wrongFieldCount(rows.fieldCount(row)));
            }
        }
        List<Column> columns = new ArrayList<>(fields.length);
        for (int index = 0; index < fields.length; index++) {
            columns.add(
                    fields[index] < 0
                            ? Column.allNull(wanted.type(index), count)
                            : parse(index, rows.column(fields[index], from, to), count));
        }
        Batch batch = new Batch(columns, count);
        @Nullable String[] found = problems;
        if (found == null) {
            return batch;
        }
        int[] kept = new int[count];
        int keptCount = 0;
        for (int row = 0; row < count; row++) {
            if (found[row] == null
                    || badRows.report(rows.place(from + row) + ": " + found[row], rows.raw(from + row))) {
                kept[keptCount++] = row;
            }
        }
        return batch.keep(kept, keptCount);
    }

    private Column parse(int index, BytesColumn text, int count) {
        Field column = wanted.field(index);
        Type type = column.type();
        BitSet misfits = new BitSet();
        Column values = parsers.get(index).parseColumn(text, count, misfits::set);
        if (table.inferred() && !type.isText()) {
            values = TypeGuess.keepSpelling(emptyIsString, type, text, values, count, misfits);
        } else if (type.isInteger() && !misfits.isEmpty()) {
            // A bad row that is kept reads as in Hive, which drops the fraction of 12.7.
            values = ValueParser.of(type, ValueParser.Rule.CAST).parseColumn(text, count, _ -> {});
        }
        misfits.stream().forEach(row -> blame(row, count, misfit(column, text.stringAt(row))));
        return values;
    }

    private void blame(int row, int count, String problem) {
        if (problems == null) {
            problems = new String[count];
        }
        if (problems[row] == null) {
            problems[row] = problem;
        }
    }

    private String wrongFieldCount(int found) {
        String advice = table.storage().format() == FormatKind.CSV
                ? "Quote fields that hold the separator or a line break, give the number of lines above the data with --read "
                        + table.name() + ".header=N,"
                : "A line break or a delimiter inside a field looks like this. If it is a MySQL import, run Sqoop with"
                        + " --hive-drop-import-delims or --hive-delims-replacement; if the file has escapes, use --read "
                        + table.name() + ".escape=\\\\;";
        return "the row has " + found + (found == 1 ? " field" : " fields") + ", but the file's first row has "
                + fieldCount + ". " + advice + " or use --bad-rows skip";
    }

    private String misfit(Field column, String value) {
        String alias = table.name();
        String advice;
        if (table.inferred()) {
            advice = "The type was inferred from the first rows: declare the columns with --schema '" + alias + "=...'";
        } else if (value.equalsIgnoreCase("null")) {
            advice = "MySQL and Sqoop imports write null as this word: use --read " + alias + ".null=" + value;
        } else if (value.length() <= MAX_SHOWN / 6 && value.chars().noneMatch(Character::isDigit)) {
            advice = "If it means null, use --read " + show(alias + ".null=" + value) + "; for a header, --read "
                    + alias + ".header=1";
        } else {
            advice = "Declare a type that holds it";
        }
        return show(value) + " is not " + (column.type().kind() == Type.Kind.INT ? "an " : "a ") + column.type()
                + " (column " + column.name() + "). " + advice + ", or use --bad-rows null or skip";
    }

    /** Spells out control characters, which must not reach a terminal. */
    public static String visible(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().forEach(next -> {
            switch (next) {
                case '\t' -> shown.append("\\t");
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                default ->
                    shown.append(Character.isISOControl(next) ? "\\%03o".formatted(next) : Character.toString(next));
            }
        });
        return shown.toString();
    }
}
