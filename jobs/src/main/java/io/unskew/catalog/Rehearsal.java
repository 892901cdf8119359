package io.unskew.catalog;

import io.unskew.sql.CreateTable;
import io.unskew.sql.TableName;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Another store as it would be after some changes, which are only remembered. It touches no file. */
final class Rehearsal implements TableStore {
    private final TableStore real;
    private final Map<String, Boolean> databases = new HashMap<>();
    private final Map<TableName, Optional<CreateTable>> tables = new HashMap<>();

    Rehearsal(TableStore real) {
        this.real = real;
    }

    @Override
    public List<String> databases() throws IOException {
        Set<String> names = new TreeSet<>(real.databases());
        databases.forEach((name, exists) -> keep(names, name, exists));
        return List.copyOf(names);
    }

    @Override
    public void createDatabase(String name) {
        databases.put(name, true);
    }

    @Override
    public void dropDatabase(String name) {
        databases.put(name, false);
    }

    @Override
    public List<String> tables(String database) throws IOException {
        Set<String> names = new TreeSet<>(real.tables(database));
        tables.forEach((name, table) -> {
            if (database.equals(name.database())) {
                keep(names, name.table(), table.isPresent());
            }
        });
        return List.copyOf(names);
    }

    @Override
    public Optional<CreateTable> find(TableName name) throws IOException {
        return tables.containsKey(name) ? tables.get(name) : real.find(name);
    }

    @Override
    public Optional<Path> defaultLocation(TableName name) throws IOException {
        // A database that is only remembered has no place yet, and any path will do.
        boolean remembered = databases.containsKey(name.database());
        return real.defaultLocation(
                remembered
                        ? new TableName(
                                Catalog.DEFAULT_DATABASE, name.toString().replace('.', '_'))
                        : name);
    }

    @Override
    public void create(CreateTable table) {
        tables.put(table.name(), Optional.of(table));
    }

    @Override
    public void alter(CreateTable table, CreateTable changed) {
        drop(table);
        create(changed);
    }

    @Override
    public void drop(CreateTable table) {
        tables.put(table.name(), Optional.empty());
    }

    @Override
    public boolean manages(CreateTable table) {
        return real.manages(table);
    }

    @Override
    public Table withPartitions(CreateTable definition, Table table) throws IOException {
        return tables.containsKey(definition.name()) ? table : real.withPartitions(definition, table);
    }

    @Override
    public void addPartition(CreateTable table, List<@Nullable String> values, Path location) {}

    @Override
    public void dropPartition(CreateTable table, Table.Partition partition) {}

    @Override
    public void written(CreateTable table, List<Table.Partition> partitions, boolean replaced) {}

    @Override
    public @Nullable String definitionFile(CreateTable table) {
        return null;
    }

    private static void keep(Set<String> names, String name, boolean exists) {
        if (exists) {
            names.add(name);
        } else {
            names.remove(name);
        }
    }
}
