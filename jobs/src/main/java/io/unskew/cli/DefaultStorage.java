package io.unskew.cli;

import io.unskew.plan.Plan;
import io.unskew.sql.Sql;
import io.unskew.table.DataFile;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableFiles;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/** The format of an output for which none is named. */
final class DefaultStorage {
    private DefaultStorage() {}

    static Storage of(FormatKind format) {
        return switch (format) {
            case TEXT, SEQUENCE, RCFILE, BLOCKS -> Storage.of(FormatKind.TEXT).with(Storage.DELIMITER, "\001");
            case CSV -> Storage.of(format).with(Storage.DELIMITER, ",").with(Storage.HEADER, "1");
            case AVRO, PARQUET, ORC -> Storage.of(format);
        };
    }

    /** Whoever read the old files should be able to read the new ones. */
    static Storage replacing(Storage old) {
        return carrying(
                old,
                old.options().keySet().stream()
                        .filter(name -> !name.equals(Storage.FOOTER))
                        .toList());
    }

    /** Inputs are listed for their sizes only when they disagree. */
    static Storage ofLargestInput(Configuration conf, Plan rows) throws IOException {
        List<Table> inputs = new ArrayList<>();
        collect(rows, Collections.newSetFromMap(new IdentityHashMap<>()), inputs);
        boolean agree =
                inputs.stream().map(DefaultStorage::following).distinct().count() <= 1;
        Storage chosen = of(FormatKind.TEXT);
        long largest = -1;
        for (Table input : inputs) {
            long bytes = agree
                    ? 0
                    : TableFiles.list(conf, TableScan.all(input), _ -> {}).stream()
                            .mapToLong(DataFile::length)
                            .sum();
            if (bytes > largest) {
                largest = bytes;
                chosen = following(input);
            }
        }
        return chosen;
    }

    /** Returns a text such as {@code csv, delimiter ';'}. */
    static String describe(Storage storage) {
        StringBuilder text = new StringBuilder(storage.format().name().toLowerCase(Locale.ROOT));
        new TreeMap<>(storage.options())
                .forEach((name, value) ->
                        text.append(", ").append(name).append(' ').append(Sql.quoteString(value)));
        return text.toString();
    }

    /** Text keeps its escape character, without which a value that the input held might not be written. */
    private static Storage following(Table input) {
        boolean isText = input.storage().format() == FormatKind.TEXT;
        return carrying(
                input.storage(), isText ? List.of(Storage.DELIMITER, Storage.ESCAPE) : List.of(Storage.DELIMITER));
    }

    private static Storage carrying(Storage from, List<String> options) {
        Storage storage = of(from.format());
        for (String name : storage.format() == from.format() ? options : List.<String>of()) {
            String value = from.options().get(name);
            storage = value == null ? storage : storage.with(name, value);
        }
        return storage;
    }

    private static void collect(Plan plan, Set<Plan> seen, List<Table> inputs) {
        if (!seen.add(plan)) {
            return;
        }
        if (plan instanceof Plan.Scan scan) {
            inputs.add(scan.scan().table());
        }
        plan.inputs().forEach(input -> collect(input, seen, inputs));
    }
}
