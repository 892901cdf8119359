package io.unskew.table.csv;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import io.unskew.table.DataFile;
import io.unskew.table.FileSystems;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import io.unskew.table.text.Inference;
import io.unskew.table.text.RowDecoder;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds a table's columns among the fields of one CSV file. */
final class CsvColumns {
    private CsvColumns() {}

    /**
     * Returns each wanted column's field, or -1. Columns go by name where the header has the table's names, in any order,
     * and otherwise by position.
     */
    static int[] fields(TableScan scan, DataFile file, CsvLayout layout) {
        Table table = scan.table();
        List<String> columns =
                table.columns().names().stream().map(Inference::folded).toList();
        Map<String, Integer> header = new HashMap<>();
        Inference.names(layout.header()).forEach(name -> header.put(Inference.folded(name), header.size()));
        Set<String> known = new HashSet<>(columns);
        Optional<String> unknown = header.entrySet().stream()
                .filter(entry -> !known.contains(entry.getKey())
                        && !layout.header().get(entry.getValue()).isEmpty())
                .map(Map.Entry::getKey)
                .findFirst();
        if (table.inferred() && unknown.isPresent()) {
            throw new UnskewException(
                    "%s has a column %s, which the files sampled to infer %s lack. Declare all columns with --schema"
                            .formatted(FileSystems.display(file.path()), RowDecoder.show(unknown.get()), table.name()));
        }
        if (header.keySet().containsAll(known)
                || (unknown.isEmpty() && !Collections.disjoint(known, header.keySet()))) {
            return scan.columns().stream()
                    .mapToInt(column -> header.getOrDefault(columns.get(column), -1))
                    .toArray();
        }
        if (layout.fieldCount() == 1) {
            RowDecoder.requireDelimiter(table, FileSystems.display(file.path()), layout.firstField());
        }
        if (header.isEmpty()) {
            RowDecoder.requireInferred(table, file, layout.fieldCount());
        } else if (CsvLayout.isUndeclared(file.storage())) {
            refuseDataAsHeader(table, file, layout.header());
        }
        return scan.columns().stream().mapToInt(Integer::intValue).toArray();
    }

    private static void refuseDataAsHeader(Table table, DataFile file, List<String> header) {
        List<Integer> typed = IntStream.range(
                        0, Math.min(header.size(), table.columns().size()))
                .filter(index -> table.columns().type(index).layout() != Type.Layout.BYTES
                        && !header.get(index).isEmpty())
                .boxed()
                .toList();
        if (!typed.isEmpty()
                && typed.stream()
                        .allMatch(index -> ValueText.parse(table.columns().type(index), header.get(index)) != null)) {
            throw new UnskewException(
                    "%s: the first row, %s, looks like data and not like a header. Say which with --read %s.header=false or true"
                            .formatted(
                                    FileSystems.display(file.path()),
                                    RowDecoder.show(String.join(",", header)),
                                    table.name()));
        }
    }
}
