package io.unskew.catalog;

import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.sql.TableName;
import io.unskew.table.Destination;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The writes into a catalog's tables that are under way, and the partitions that each leaves to register. */
final class Writes {
    private final Map<Path, Begun> begun = new HashMap<>();

    /** @param alone the one partition written, when it has a place of its own and is written like a table */
    private record Begun(TableName table, Table.@Nullable Partition alone) {}

    record Done(TableName table, List<Table.Partition> partitions) {}

    Destination.Folder begin(
            Table table,
            Destination.Mode mode,
            Map<String, String> clause,
            @Nullable String definition,
            TableName name) {
        List<String> fixed = Partitions.leading(table, clause);
        for (Table.Partition partition : Objects.requireNonNullElse(table.registered(), List.<Table.Partition>of())) {
            if (!partition.values().subList(0, fixed.size()).equals(fixed) || isStandard(table, partition)) {
                continue;
            }
            if (fixed.size() == table.partitionColumns().size()) {
                return beginAlone(table, partition, mode, name);
            }
            // Replacing such a partition moves it to its usual folder. Adding there would lose its old rows.
            if (mode != Destination.Mode.OVERWRITE) {
                throw new UnskewException(("partition %s of %s has a location or format of its own. Add rows to one"
                                + " named partition at a time.")
                        .formatted(Partitions.name(table.partitionColumns(), partition.values()), table.name()));
            }
        }
        begun.put(table.location(), new Begun(name, null));
        return Inserts.destination(table, mode, fixed, definition, true);
    }

    Optional<Done> finish(Destination.Folder destination, List<String> folders) {
        Table table = destination.table();
        Begun write = begun.get(table.location());
        if (write == null) {
            return Optional.empty();
        }
        if (write.alone() != null) {
            return Optional.of(new Done(write.table(), List.of(write.alone())));
        }
        Schema columns = table.partitionColumns();
        List<Table.Partition> partitions = Stream.concat(
                        folders.stream(), Stream.of(Partitions.name(columns, destination.fixed())))
                .filter(folder -> columns.size() > 0 && !folder.isEmpty())
                .map(folder -> Partitions.values(columns, folder))
                .filter(values -> values.size() == columns.size())
                .distinct()
                .map(values -> new Table.Partition(
                        values, Locations.below(table.location(), Partitions.name(columns, values)), table.storage()))
                .toList();
        return Optional.of(new Done(write.table(), partitions));
    }

    private Destination.Folder beginAlone(
            Table table, Table.Partition partition, Destination.Mode mode, TableName name) {
        Storage storage = mode == Destination.Mode.APPEND ? partition.storage() : table.storage();
        Table alone = new Table(
                table.name(),
                partition.location(),
                table.columns(),
                Schema.EMPTY,
                storage,
                false,
                table.skew(),
                table.buckets(),
                null);
        begun.put(
                alone.location(), new Begun(name, new Table.Partition(partition.values(), alone.location(), storage)));
        return Inserts.destination(alone, mode, List.of(), null, true);
    }

    private static boolean isStandard(Table table, Table.Partition partition) {
        Path usual = Locations.below(table.location(), Partitions.name(table.partitionColumns(), partition.values()));
        return partition.location().equals(usual) && partition.storage().equals(table.storage());
    }
}
