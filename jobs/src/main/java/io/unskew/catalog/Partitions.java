package io.unskew.catalog;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import io.unskew.data.Values;
import io.unskew.table.PartitionNames;
import io.unskew.table.Table;
import io.unskew.table.TableFiles;
import io.unskew.table.text.TypeGuess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Partitions by value, by name ({@code ds=1/hr=2}), and as a PARTITION clause picks them. */
public final class Partitions {
    private Partitions() {}

    /** Returns the escaped name of a partition, or of the folder that its leading values name. */
    public static String name(Schema columns, List<? extends @Nullable String> values) {
        return PartitionNames.folder(columns.names(), values);
    }

    /** Reads the values off a name, which may go on into a list-bucketing folder. */
    static List<@Nullable String> values(Schema columns, String name) {
        List<@Nullable String> values = new ArrayList<>();
        for (String folder : name.split("/", -1)) {
            if (values.size() < columns.size()) {
                values.add(PartitionNames.value(folder));
            }
        }
        return values;
    }

    /** Returns every partition, empty ones too, in the order of their typed values with nulls last. */
    static List<Table.Partition> of(Configuration conf, Table table) throws IOException {
        List<Table.Partition> registered = table.registered();
        List<Table.Partition> all = new ArrayList<>(registered != null ? registered : inFolders(conf, table));
        all.sort(Comparator.comparing(Table.Partition::values, TableFiles.order(table)));
        return all;
    }

    static List<Table.Partition> inFolders(Configuration conf, Table table) throws IOException {
        List<Table.Partition> found = new ArrayList<>();
        if (table.partitionColumns().size() > 0) {
            collect(conf, table, table.location(), "", 0, found);
        }
        return found;
    }

    /** Returns the values that a clause gives to the leading partition columns, as their folders spell them. */
    public static List<String> leading(Table table, Map<String, String> clause) {
        Map<Integer, String> given = byColumn(table, clause);
        List<String> values = new ArrayList<>();
        while (given.containsKey(values.size())) {
            values.add(given.get(values.size()));
        }
        if (values.size() < given.size()) {
            throw new UnskewException("give partition column %s of %s a value too: it comes before one that has a value"
                    .formatted(table.partitionColumns().field(values.size()).name(), table.name()));
        }
        return values;
    }

    static List<@Nullable String> whole(Table table, Map<String, String> clause) {
        List<String> values = leading(table, clause);
        if (values.size() < table.partitionColumns().size()) {
            throw new UnskewException("give a value for each partition column of %s: %s"
                    .formatted(
                            table.name(),
                            String.join(", ", table.partitionColumns().names())));
        }
        return values(table.partitionColumns(), name(table.partitionColumns(), values));
    }

    /** Types the named columns as those of an undeclared table are: by the values that their folders have now. */
    static Table withInferredTypes(Configuration conf, Table table, List<String> names) throws IOException {
        List<List<@Nullable String>> values =
                inFolders(conf, table).stream().map(Table.Partition::values).toList();
        List<Field> columns = new ArrayList<>(table.partitionColumns().fields());
        Batch texts = Values.batch(Collections.nCopies(columns.size(), Type.STRING), values);
        for (int index = 0; index < columns.size(); index++) {
            if (names.contains(columns.get(index).name())) {
                TypeGuess guess = new TypeGuess();
                guess.see((BytesColumn) texts.column(index), texts.rows());
                columns.set(index, new Field(columns.get(index).name(), guess.type()));
            }
        }
        return Tables.withColumns(table, table.columns(), new Schema(columns));
    }

    /** Returns the partitions that have all the values of a clause. */
    static List<Table.Partition> matching(Configuration conf, Table table, Map<String, String> clause)
            throws IOException {
        Map<Integer, String> given = byColumn(table, clause);
        return of(conf, table).stream()
                .filter(partition -> given.entrySet().stream().allMatch(wanted -> {
                    String value = partition.values().get(wanted.getKey());
                    return wanted.getValue()
                            .equals(
                                    value == null
                                            ? PartitionNames.DEFAULT_PARTITION
                                            : canonical(table.partitionColumns().type(wanted.getKey()), value));
                }))
                .toList();
    }

    private static Map<Integer, String> byColumn(Table table, Map<String, String> clause) {
        Schema columns = table.partitionColumns();
        Map<Integer, String> given = new HashMap<>();
        clause.forEach((name, value) -> {
            int index = columns.indexOf(name);
            if (index < 0) {
                throw new UnskewException(name + " is not a partition column of " + table.name() + ", which "
                        + (columns.size() == 0 ? "has none" : "has " + String.join(", ", columns.names())));
            }
            String spelled =
                    value.equals(PartitionNames.DEFAULT_PARTITION) ? value : canonical(columns.type(index), value);
            if (spelled == null || spelled.isEmpty()) {
                throw new UnskewException(
                        "'%s' is not a value for partition column %s".formatted(value, columns.field(index)));
            }
            given.put(index, spelled);
        });
        return given;
    }

    /** In an int column, 09 and 9 are one partition. */
    private static @Nullable String canonical(Type type, String text) {
        Object value = ValueText.parse(type, text);
        return value == null ? null : ValueText.print(type, value);
    }

    private static void collect(
            Configuration conf, Table table, Path folder, String name, int depth, List<Table.Partition> found)
            throws IOException {
        Schema columns = table.partitionColumns();
        if (depth == columns.size()) {
            found.add(new Table.Partition(values(columns, name), folder, table.storage()));
            return;
        }
        for (FileStatus status : Folders.visible(conf, folder)) {
            String part = status.getPath().getName();
            if (status.isDirectory() && columns.field(depth).name().equalsIgnoreCase(PartitionNames.key(part))) {
                collect(conf, table, status.getPath(), name + part + "/", depth + 1, found);
            }
        }
    }
}
