package io.unskew.table.columnar;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.ValuePrinter;
import io.unskew.table.BadRows;
import io.unskew.table.TableScan;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;

/** Finds a scan's columns in one file, and gives them the table's types. A column that the file lacks is null. */
final class ColumnMapping implements OpenFile.Selection {
    private static final int ABSENT = -1;

    private final Path path;
    private final Schema file;
    private final Schema table;
    private final TableScan scan;
    /** For each data column of the table, its position in the file. */
    private final int[] positions;

    private final List<Integer> fileColumns;
    private final List<Source> sources = new ArrayList<>();

    /** How one wanted column comes from the batches that the file gives. */
    private record Source(Field wanted, int slot, Type stored, Conversions.Conversion conversion) {}

    ColumnMapping(Path path, Schema file, TableScan scan) {
        this.path = path;
        this.file = file;
        this.scan = scan;
        table = scan.table().columns();
        positions = locate(table, file);
        fileColumns = scan.columns().stream()
                .map(column -> positions[column])
                .filter(position -> position != ABSENT)
                .distinct()
                .sorted()
                .toList();
        for (int column : scan.columns()) {
            Field wanted = table.field(column);
            Type stored = positions[column] == ABSENT ? Type.VOID : file.type(positions[column]);
            if (stored.kind() == Type.Kind.NESTED) {
                throw new UnskewException("column %s is %s, whose values no job reads. Select the other columns."
                        .formatted(wanted.name(), stored));
            }
            Conversions.Conversion conversion = Conversions.between(stored, wanted.type())
                    .orElseThrow(() -> new UnskewException(
                            "column %s is %s in this file and %s in the table. Declare it as string, or rewrite the file."
                                    .formatted(wanted.name(), stored, wanted.type())));
            sources.add(
                    new Source(wanted, Collections.binarySearch(fileColumns, positions[column]), stored, conversion));
        }
    }

    /** Returns whether the columns are called {@code _col0}, {@code _col1} and so on, which is Hive for "no names". */
    static boolean isAnonymous(Schema file) {
        return IntStream.range(0, file.size())
                .allMatch(at -> file.field(at).name().equals("_col" + at));
    }

    private static int[] locate(Schema table, Schema file) {
        Map<String, Integer> exact = new HashMap<>();
        Map<String, List<Integer>> anyCase = new HashMap<>();
        for (int at = 0; at < file.size(); at++) {
            exact.putIfAbsent(file.field(at).name(), at);
            anyCase.computeIfAbsent(file.field(at).name().toLowerCase(Locale.ROOT), _ -> new ArrayList<>())
                    .add(at);
        }
        boolean anonymous = isAnonymous(file);
        int[] positions = new int[table.size()];
        for (int column = 0; column < positions.length; column++) {
            String name = table.field(column).name();
            List<Integer> found = anyCase.getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
            if (found.size() > 1 && !exact.containsKey(name)) {
                throw new UnskewException(
                        "several of its columns are called %s, in different letter cases. Declare the one meant as it is spelled there."
                                .formatted(name));
            }
            int byPosition = anonymous && column < file.size() ? column : ABSENT;
            positions[column] = found.isEmpty() ? byPosition : exact.getOrDefault(name, found.getFirst());
        }
        if (file.size() > 0 && table.size() > 0 && Arrays.stream(positions).allMatch(at -> at == ABSENT)) {
            throw new UnskewException(
                    "it has none of the table's columns, such as %s; its first is %s. Columns are matched by name."
                            .formatted(table.field(0).name(), file.field(0).name()));
        }
        return positions;
    }

    List<Integer> fileColumns() {
        return fileColumns;
    }

    @Override
    public boolean mayMatch(IntFunction<ColumnRange> ranges) {
        return RangeFilter.mayMatch(scan.filter(), column -> {
            if (column >= table.size()) {
                return ColumnRange.UNKNOWN;
            }
            if (positions[column] == ABSENT) {
                return ColumnRange.ONLY_NULLS;
            }
            Type stored = file.type(positions[column]);
            return Conversions.keepsValues(stored, table.type(column))
                    ? ranges.apply(positions[column])
                    : ColumnRange.UNKNOWN;
        });
    }

    Batch convert(Batch stored, OpenFile.Rows origin, BadRows badRows) {
        int rows = stored.rows();
        List<Column> columns = new ArrayList<>(sources.size());
        TreeMap<Integer, Source> misfits = new TreeMap<>();
        for (Source source : sources) {
            columns.add(
                    source.slot() < 0
                            ? Column.allNull(source.wanted().type(), rows)
                            : source.conversion()
                                    .convert(
                                            stored.column(source.slot()),
                                            rows,
                                            row -> misfits.putIfAbsent(row, source)));
        }
        Batch converted = new Batch(columns, rows);
        if (misfits.isEmpty()) {
            return converted;
        }
        BitSet kept = new BitSet();
        kept.set(0, rows);
        misfits.forEach((row, source) -> {
            String problem =
                    "%s, %s: the %s '%s' does not fit %s (column %s). Declare a wider type, or use --bad-rows null."
                            .formatted(
                                    path,
                                    origin.place(row),
                                    source.stored(),
                                    shown(source, stored, row),
                                    source.wanted().type(),
                                    source.wanted().name());
            kept.set(row, badRows.report(problem, asText(stored, row)));
        });
        return converted.keep(kept.stream().toArray(), kept.cardinality());
    }

    private static String shown(Source source, Batch stored, int row) {
        String value = ValuePrinter.of(source.stored())
                .print(stored.column(source.slot()).gather(new int[] {row}, 1), 1)
                .stringAt(0);
        return value.length() > 80 ? value.substring(0, 80) + "..." : value;
    }

    /** A binary row has no text of its own, so the columns that were read stand for it, between tabs. */
    private byte[] asText(Batch stored, int row) {
        Batch one = stored.gather(new int[] {row}, 1);
        List<String> fields = new ArrayList<>();
        for (int slot = 0; slot < fileColumns.size(); slot++) {
            BytesColumn text = ValuePrinter.of(file.type(fileColumns.get(slot))).print(one.column(slot), 1);
            fields.add(
                    text.isNull(0)
                            ? "\\N"
                            : new String(text.bytesAt(0), StandardCharsets.ISO_8859_1)
                                    .replace("\\", "\\\\")
                                    .replace("\t", "\\t")
                                    .replace("\n", "\\n")
                                    .replace("\r", "\\r"));
        }
        return String.join("\t", fields).getBytes(StandardCharsets.ISO_8859_1);
    }
}
