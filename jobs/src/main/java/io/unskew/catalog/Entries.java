package io.unskew.catalog;

import io.unskew.catalog.Namespace.Found;
import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.sql.CreateTable;
import io.unskew.sql.TableName;
import io.unskew.table.Destination;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Creates, renames and drops the tables and databases of a catalog. */
public final class Entries {
    private final Configuration conf;
    private final Catalog catalog;
    private final Namespace names;
    private final Catalog.Scratch scratch;
    private final boolean live;

    /** @param live false in a rehearsal, which touches no file */
    Entries(Configuration conf, Catalog catalog, Namespace names, Catalog.Scratch scratch, boolean live) {
        this.conf = conf;
        this.catalog = catalog;
        this.names = names;
        this.scratch = scratch;
        this.live = live;
    }

    public void createDatabase(String name, boolean ifNotExists) throws IOException {
        String lower = name.toLowerCase(Locale.ROOT);
        requirePlainName(lower);
        if (!catalog.databases().contains(lower)) {
            Objects.requireNonNullElse(names.lasting, names.declared).createDatabase(lower);
        } else if (!ifNotExists) {
            throw new UnskewException("database " + lower + " exists already. Use CREATE DATABASE IF NOT EXISTS.");
        }
    }

    public void dropDatabase(String name, boolean ifExists, boolean cascade) throws IOException {
        if (ifExists && !catalog.databases().contains(name.toLowerCase(Locale.ROOT))) {
            return;
        }
        String database = names.requireDatabase(name);
        if (database.equals(Catalog.DEFAULT_DATABASE)) {
            throw new UnskewException("the default database cannot be dropped");
        }
        if (!cascade && !catalog.tables(database).isEmpty()) {
            throw new UnskewException("database " + database + " has tables. Drop them first, or add CASCADE.");
        }
        for (TableStore store : names.stores()) {
            for (String table : store.tables(database)) {
                store.drop(store.find(new TableName(database, table)).orElseThrow());
            }
            if (store.databases().contains(database)) {
                store.dropDatabase(database);
            }
        }
    }

    public void create(CreateTable table) throws IOException {
        if (!table.ifNotExists() || !isTaken(table)) {
            register(place(table));
        }
    }

    public void createLike(CreateTable header, String source) throws IOException {
        Found found = names.require(source);
        create(Redefine.like(
                header, found.definition(), SerDes.declare(catalog.define(found).storage())));
    }

    /** Starts CREATE TABLE AS SELECT, and creates nothing. Write the rows, then call {@link #finishCreate}. */
    public Destination.Folder beginCreate(CreateTable header, Schema columns) throws IOException {
        Found placed = place(header.withColumns(Definitions.storable(columns), header.partitionColumns()));
        Table table = catalog.define(placed);
        if (live && Folders.hasData(conf, table.location())) {
            throw new UnskewException(Locations.display(table.location())
                    + " holds files already, and CREATE TABLE AS SELECT needs an empty LOCATION");
        }
        // An empty folder is what a dropped external table leaves, or what an administrator prepares.
        Destination.Mode mode =
                Locations.exists(conf, table.location()) ? Destination.Mode.APPEND : Destination.Mode.CREATE;
        return Inserts.destination(table, mode, List.of(), placed.store().definitionFile(placed.definition()), true);
    }

    public void finishCreate(CreateTable header, Destination.Folder written) throws IOException {
        Table table = written.table();
        CreateTable definition = Redefine.location(header, table.location().toString())
                .withName(names.qualify(header.name()))
                .withColumns(table.columns(), table.partitionColumns());
        TableStore store = storeFor(definition);
        register(new Found(store, definition));
        if (live && table.partitionColumns().size() > 0) {
            store.written(definition, Partitions.inFolders(conf, table), true);
        }
    }

    /** Never deletes the files of an external table, or of one that only {@code --ddl} declares. */
    public void drop(String name, boolean ifExists) throws IOException {
        Optional<Found> found = names.find(names.qualify(name));
        if (found.isPresent()) {
            found.get().store().drop(found.get().definition());
        } else if (!ifExists) {
            throw names.missing(names.qualify(name));
        }
    }

    public void rename(String from, String to) throws IOException {
        Found found = names.require(from);
        CreateTable renamed = found.definition().withName(names.qualify(to));
        requireFreeName(renamed);
        found.store().alter(found.definition(), renamed);
    }

    /** Checks a new table, and finds its store and its folder. */
    private Found place(CreateTable written) throws IOException {
        CreateTable table = written.withName(names.qualify(written.name()));
        requireFreeName(table);
        if (table.skew() != null) {
            table = Redefine.skew(table, Skews.checked(table.skew(), table.columns()));
        }
        TableStore store = storeFor(table);
        boolean ownPlace = table.location() != null;
        Path location = table.temporary() && !ownPlace
                ? Locations.below(scratch.newFolder(), table.name().table())
                : catalog.location(new Found(store, table));
        Found placed = new Found(store, Redefine.location(table, location.toString()));
        if (!table.external()) {
            catalog.define(placed);
            if (live && !ownPlace && Folders.hasData(conf, location)) {
                throw new UnskewException(("%s holds files already, and dropping the new table would delete them."
                                + " Use CREATE EXTERNAL TABLE, or move them away.")
                        .formatted(Locations.display(location)));
            }
        }
        return placed;
    }

    private TableStore storeFor(CreateTable table) {
        if (table.temporary()) {
            return names.temporary;
        }
        if (names.lasting == null && !table.external()) {
            throw new UnskewException(("table %s is managed, and needs somewhere to last: pass --warehouse DIR or"
                            + " --metastore URI, or make it TEMPORARY or EXTERNAL")
                    .formatted(table.name().table()));
        }
        return Objects.requireNonNullElse(names.lasting, names.declared);
    }

    private void register(Found placed) throws IOException {
        Path location = catalog.location(placed);
        if (live && !catalog.folderExists(location)) {
            Folders.create(conf, location);
        }
        placed.store().create(placed.definition());
    }

    private boolean isTaken(CreateTable table) throws IOException {
        TableName name = names.qualify(table.name());
        return (table.temporary() ? names.temporary.find(name) : names.find(name)).isPresent();
    }

    private void requireFreeName(CreateTable table) throws IOException {
        requirePlainName(table.name().table());
        names.requireDatabase(Objects.requireNonNull(table.name().database()));
        if (isTaken(table)) {
            throw new UnskewException("table %s exists already. Drop it first, or use IF NOT EXISTS."
                    .formatted(Definitions.shortName(table.name())));
        }
    }

    private static void requirePlainName(String name) {
        if (!Catalog.isPlainName(name)) {
            throw new UnskewException("'" + name + "' cannot name a table or database. Use letters, digits and _.");
        }
    }
}
