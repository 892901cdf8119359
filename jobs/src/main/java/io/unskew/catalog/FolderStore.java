package io.unskew.catalog;

import io.unskew.sql.CreateTable;
import io.unskew.table.FileSystems;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A store whose partitions are the table's {@code key=value} folders. The exceptions live in table properties: a
 * partition that lies elsewhere, and one that was dropped from an external table, whose files must stay.
 */
abstract class FolderStore implements TableStore {
    private static final String PARTITION = "unskew.partition.";
    private static final String DROPPED = "";

    final Configuration conf;

    FolderStore(Configuration conf) {
        this.conf = conf;
    }

    static Table withListedPartitions(Configuration conf, CreateTable definition, Table table) throws IOException {
        Map<String, String> exceptions = new TreeMap<>();
        definition.properties().forEach((name, value) -> {
            if (name.startsWith(PARTITION)) {
                exceptions.put(name.substring(PARTITION.length()), value);
            }
        });
        if (exceptions.isEmpty()) {
            return table;
        }
        List<Table.Partition> partitions = new ArrayList<>(Partitions.inFolders(conf, table));
        partitions.removeIf(found -> exceptions.containsKey(Partitions.name(table.partitionColumns(), found.values())));
        exceptions.forEach((name, location) -> {
            if (!location.equals(DROPPED)) {
                partitions.add(new Table.Partition(
                        Partitions.values(table.partitionColumns(), name), new Path(location), table.storage()));
            }
        });
        return table.withRegistered(partitions);
    }

    @Override
    public Table withPartitions(CreateTable definition, Table table) throws IOException {
        return withListedPartitions(conf, definition, table);
    }

    @Override
    public void addPartition(CreateTable table, List<@Nullable String> values, Path location) throws IOException {
        Folders.create(conf, location);
        change(table, properties -> place(table, values, location, properties));
    }

    @Override
    public void dropPartition(CreateTable table, Table.Partition partition) throws IOException {
        String name = Partitions.name(table.partitionColumns(), partition.values());
        Path root = location(table);
        if (manages(table)) {
            Folders.discard(conf, partition.location());
            for (Path parent = partition.location().getParent();
                    !root.equals(parent) && Locations.contains(root, parent);
                    parent = parent.getParent()) {
                Folders.deleteIfEmpty(conf, parent);
            }
        }
        boolean filesStay = FileSystems.of(conf, root).exists(Locations.below(root, name));
        change(table, properties -> properties.compute(PARTITION + name, (_, _) -> filesStay ? DROPPED : null));
    }

    @Override
    public void written(CreateTable table, List<Table.Partition> partitions, boolean replaced) throws IOException {
        change(
                table,
                properties ->
                        partitions.forEach(written -> place(table, written.values(), written.location(), properties)));
    }

    @Override
    public String definitionFile(CreateTable table) throws IOException {
        return Ddl.print(Redefine.properties(
                table, properties -> properties.keySet().removeIf(key -> key.startsWith(PARTITION))));
    }

    static Path location(CreateTable table) {
        return new Path(Objects.requireNonNull(table.location()));
    }

    private static void place(
            CreateTable table, List<@Nullable String> values, Path location, Map<String, String> properties) {
        String name = Partitions.name(table.partitionColumns(), values);
        if (location.equals(Locations.below(location(table), name))) {
            properties.remove(PARTITION + name);
        } else {
            properties.put(PARTITION + name, location.toString());
        }
    }

    private void change(CreateTable table, Consumer<Map<String, String>> change) throws IOException {
        CreateTable changed = Redefine.properties(table, change);
        if (!changed.equals(table)) {
            alter(table, changed);
        }
    }
}
