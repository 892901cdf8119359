package io.unskew.catalog;

import io.unskew.sql.CreateTable;
import io.unskew.sql.TableName;
import io.unskew.table.FileSystems;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Tables that last as long as the command: those of {@code --ddl}, and a script's own. */
final class MemoryStore extends FolderStore {
    private final Set<String> databases = new TreeSet<>();
    private final Map<TableName, CreateTable> tables = new LinkedHashMap<>();

    MemoryStore(Configuration conf) {
        super(conf);
    }

    @Override
    public List<String> databases() {
        return List.copyOf(databases);
    }

    @Override
    public void createDatabase(String name) {
        databases.add(name);
    }

    @Override
    public void dropDatabase(String name) {
        databases.remove(name);
    }

    @Override
    public List<String> tables(String database) {
        return tables.keySet().stream()
                .filter(name -> database.equals(name.database()))
                .map(TableName::table)
                .toList();
    }

    @Override
    public Optional<CreateTable> find(TableName name) {
        return Optional.ofNullable(tables.get(name));
    }

    @Override
    public Optional<Path> defaultLocation(TableName name) {
        return Optional.empty();
    }

    @Override
    public void create(CreateTable table) {
        databases.add(Objects.requireNonNull(table.name().database()));
        tables.put(table.name(), table);
    }

    @Override
    public void alter(CreateTable table, CreateTable changed) {
        tables.remove(table.name());
        create(changed);
    }

    @Override
    public void drop(CreateTable table) throws IOException {
        tables.remove(table.name());
        if (manages(table)) {
            FileSystems.of(conf, location(table)).delete(location(table), true);
        }
    }

    /** A DDL file only describes tables that something else manages, even where it does not call them external. */
    @Override
    public boolean manages(CreateTable table) {
        return table.temporary() && !table.external() && table.location() != null;
    }
}
