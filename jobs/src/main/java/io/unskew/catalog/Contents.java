package io.unskew.catalog;

import io.unskew.catalog.Namespace.Found;
import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.sql.CreateTable;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Changes what an existing table holds: its rows, columns, skewed values and partitions. */
public final class Contents {
    private final Configuration conf;
    private final Catalog catalog;
    private final Namespace names;
    private final Consumer<String> notes;
    private final boolean live;

    /** @param live false in a rehearsal, which touches no file */
    Contents(Configuration conf, Catalog catalog, Namespace names, Consumer<String> notes, boolean live) {
        this.conf = conf;
        this.catalog = catalog;
        this.names = names;
        this.notes = notes;
        this.live = live;
    }

    public void truncate(String name, Map<String, String> clause) throws IOException {
        Found found = names.require(name);
        if (!found.store().manages(found.definition())) {
            throw new UnskewException("TRUNCATE empties only managed tables, and " + name + " is external");
        }
        Table table = catalog.open(found);
        List<Table.Partition> partitions = Partitions.matching(conf, table, clause);
        if (live) {
            for (Path folder : table.partitionColumns().size() == 0
                    ? List.of(table.location())
                    : partitions.stream().map(Table.Partition::location).toList()) {
                for (FileStatus entry : Folders.visible(conf, folder)) {
                    Folders.discard(conf, entry.getPath());
                }
            }
            found.store().written(found.definition(), partitions, true);
        }
    }

    public void addColumns(String name, Schema added) throws IOException {
        Found found = names.require(name);
        CreateTable table = found.definition();
        for (String column : added.names()) {
            if (table.columns().concat(table.partitionColumns()).indexOf(column) >= 0) {
                throw new UnskewException(name + " has a column " + column + " already");
            }
        }
        found.store().alter(table, table.withColumns(table.columns().concat(added), table.partitionColumns()));
    }

    /** Readers prune by a table's list of values, so rows that lie in the folders of another list make it a hint. */
    public void setSkew(String name, Table.@Nullable Skew skew) throws IOException {
        Found found = names.require(name);
        Table table = catalog.define(found);
        Table.Skew kept = skew == null ? null : Skews.checked(skew, table.columns());
        if (live
                && kept != null
                && kept.directories()
                && !kept.equals(table.skew())
                && Folders.hasData(conf, table.location())) {
            notes.accept(name + " has rows already, so its skewed values are a hint for joins and get no folders");
            kept = new Table.Skew(kept.columns(), kept.values(), false);
        }
        found.store().alter(found.definition(), Redefine.skew(found.definition(), kept));
    }

    public void addPartition(String name, Map<String, String> clause, @Nullable String location, boolean ifNotExists)
            throws IOException {
        Found found = names.require(name);
        Table table = catalog.open(found);
        List<@Nullable String> values = Partitions.whole(table, clause);
        String folder = Partitions.name(table.partitionColumns(), values);
        Path place = Locations.below(table.location(), folder);
        if (location != null) {
            place = Locations.isUri(location) || location.startsWith("/")
                    ? Locations.resolve(conf, location)
                    : Locations.below(table.location(), location);
        }
        List<Table.Partition> existing = live ? Partitions.matching(conf, table, clause) : List.of();
        if (existing.isEmpty()) {
            found.store().addPartition(found.definition(), values, place);
        } else if (!ifNotExists
                && (!(found.store() instanceof FolderStore)
                        || !existing.getFirst().location().equals(place))) {
            // Elsewhere a folder is a partition as soon as it exists, and scripts add it afterwards all the same.
            throw new UnskewException("%s has partition %s already. Use ADD IF NOT EXISTS.".formatted(name, folder));
        }
    }

    public void dropPartitions(String name, Map<String, String> clause, boolean ifExists) throws IOException {
        List<Table.Partition> partitions = Partitions.matching(conf, catalog.open(names.require(name)), clause);
        if (partitions.isEmpty() && live && !ifExists) {
            throw new UnskewException("%s has no partition %s. Use DROP IF EXISTS.".formatted(name, clause));
        }
        for (Table.Partition partition : partitions) {
            Found found = names.require(name);
            found.store().dropPartition(found.definition(), partition);
        }
    }
}
