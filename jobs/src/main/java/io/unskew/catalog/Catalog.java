package io.unskew.catalog;

import io.unskew.catalog.Namespace.Found;
import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.sql.CreateTable;
import io.unskew.sql.Environment;
import io.unskew.sql.TableName;
import io.unskew.table.Destination;
import io.unskew.table.Table;
import io.unskew.table.TableFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Every table that has a name: declared by {@code --ddl} or a script, temporary, in a warehouse folder or in the Hive
 * Metastore. Names are {@code table} or {@code database.table}, unquoted and in any letter case.
 */
public final class Catalog implements Environment {
    public static final String DEFAULT_DATABASE = "default";

    private final Configuration conf;
    private final Namespace names;
    private final ReadOptions reading;
    private final Scratch scratch;
    private final Consumer<String> notes;
    private final boolean live;
    private final Writes writes;

    /** Gives a fresh folder that tasks can reach, and that goes away with the command. */
    public interface Scratch {
        Path newFolder() throws IOException;
    }

    private Catalog(
            Configuration conf,
            Namespace names,
            ReadOptions reading,
            Scratch scratch,
            Consumer<String> notes,
            boolean live) {
        this.conf = conf;
        this.names = names;
        this.reading = reading;
        this.scratch = scratch;
        this.notes = notes;
        this.live = live;
        writes = new Writes();
    }

    /** Connects to nothing until a name has to be looked up. */
    public static Catalog open(Configuration conf, CatalogOptions options, Scratch scratch, Consumer<String> notes) {
        Path warehouse = options.warehouse();
        TableStore lasting =
                warehouse != null ? new Warehouse(conf, warehouse) : HiveSite.metastore(conf, options.metastore());
        MemoryStore declared = new MemoryStore(conf);
        Namespace names = new Namespace(new MemoryStore(conf), declared, lasting, DEFAULT_DATABASE);
        for (CreateTable table : options.declared()) {
            TableName name = names.qualify(table.name());
            if (declared.find(name).isEmpty()) {
                declared.create(table.withName(name));
            } else if (!table.ifNotExists()) {
                throw new UnskewException("--ddl declares table " + Definitions.shortName(name) + " twice");
            }
        }
        return new Catalog(conf, names, options.reading(), scratch, notes, true);
    }

    /** Returns a copy that checks changes and remembers them, but touches no file and no Metastore. */
    public Catalog rehearsal() {
        return new Catalog(
                conf, names.rehearsal(), reading, () -> new Path("file:/" + UUID.randomUUID()), notes, false);
    }

    /** Table arguments, which may be paths as well as names. */
    public Sources sources() {
        return new Sources(conf, this, names, reading);
    }

    @Override
    public Table table(String name) {
        try {
            Found found = names.require(name);
            return reading.applyTo(open(found), found.definition().name().table());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public @Nullable Object latest(Table table, int partitionColumn) {
        try {
            boolean notYetCreated = !live && table.registered() == null && !folderExists(table.location());
            return notYetCreated ? null : TableFiles.latest(conf, table, partitionColumn);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public boolean exists(String name) throws IOException {
        return names.find(names.qualify(name)).isPresent();
    }

    /** Returns the table's CREATE TABLE statement. */
    public String showCreate(String name) throws IOException {
        return Ddl.print(names.require(name).definition());
    }

    public void use(String database) throws IOException {
        names.use(database);
    }

    public String database() {
        return names.database();
    }

    public List<String> databases() throws IOException {
        return names.databases();
    }

    public List<String> tables(String database) throws IOException {
        return names.tables(names.requireDatabase(database));
    }

    public void createDatabase(String name, boolean ifNotExists) throws IOException {
        String lower = name.toLowerCase(Locale.ROOT);
        requirePlainName(lower);
        if (!databases().contains(lower)) {
            Objects.requireNonNullElse(names.lasting, names.declared).createDatabase(lower);
        } else if (!ifNotExists) {
            throw new UnskewException("database " + lower + " exists already. Use CREATE DATABASE IF NOT EXISTS.");
        }
    }

    public void dropDatabase(String name, boolean ifExists, boolean cascade) throws IOException {
        if (ifExists && !databases().contains(name.toLowerCase(Locale.ROOT))) {
            return;
        }
        String database = names.requireDatabase(name);
        if (database.equals(DEFAULT_DATABASE)) {
            throw new UnskewException("the default database cannot be dropped");
        }
        if (!cascade && !tables(database).isEmpty()) {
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
                header, found.definition(), SerDes.declare(define(found).storage())));
    }

    /** Starts CREATE TABLE AS SELECT, and creates nothing. Write the rows, then call {@link #finishCreate}. */
    public Destination.Folder beginCreate(CreateTable header, Schema columns) throws IOException {
        Found placed = place(header.withColumns(Definitions.storable(columns), header.partitionColumns()));
        Table table = define(placed);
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

    public void truncate(String name, Map<String, String> clause) throws IOException {
        Found found = names.require(name);
        if (!found.store().manages(found.definition())) {
            throw new UnskewException("TRUNCATE empties only managed tables, and " + name + " is external");
        }
        Table table = open(found);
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

    public void rename(String from, String to) throws IOException {
        Found found = names.require(from);
        CreateTable renamed = found.definition().withName(names.qualify(to));
        requireFreeName(renamed);
        found.store().alter(found.definition(), renamed);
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
        Table table = define(found);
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

    /** Returns every partition, empty ones too, in order. */
    public List<List<@Nullable String>> partitions(Table table) throws IOException {
        return Partitions.of(conf, table).stream().map(Table.Partition::values).toList();
    }

    public void addPartition(String name, Map<String, String> clause, @Nullable String location, boolean ifNotExists)
            throws IOException {
        Found found = names.require(name);
        Table table = open(found);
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
        List<Table.Partition> partitions = Partitions.matching(conf, open(names.require(name)), clause);
        if (partitions.isEmpty() && live && !ifExists) {
            throw new UnskewException("%s has no partition %s. Use DROP IF EXISTS.".formatted(name, clause));
        }
        for (Table.Partition partition : partitions) {
            Found found = names.require(name);
            found.store().dropPartition(found.definition(), partition);
        }
    }

    /** The target of INSERT or LOAD DATA. Call {@link #written} once its rows are in place. */
    public Destination.Folder destination(String name, Destination.Mode mode, Map<String, String> fixed)
            throws IOException {
        Found found = names.require(name);
        Table table = open(found);
        CreateTable located =
                Redefine.location(found.definition(), table.location().toString());
        return writes.begin(
                table,
                mode,
                fixed,
                found.store().definitionFile(located),
                found.definition().name());
    }

    /**
     * Registers what was written. A destination that is not a table of this catalog needs nothing.
     *
     * @param folders below the destination's root, escaped
     */
    public void written(Destination.Folder destination, List<String> folders) throws IOException {
        Optional<Writes.Done> done = writes.finish(destination, folders);
        if (done.isPresent()) {
            Found found = names.require(done.get().table().toString());
            CreateTable located =
                    Redefine.location(found.definition(), location(found).toString());
            found.store().written(located, done.get().partitions(), destination.mode() != Destination.Mode.APPEND);
        }
    }

    /** A name that is safe as a folder's, and that Hive accepts. */
    static boolean isPlainName(String name) {
        return !name.isEmpty() && name.codePoints().allMatch(c -> Character.isLetterOrDigit(c) || c == '_' || c == '-');
    }

    Table open(Found found) throws IOException {
        Table table = define(found);
        return found.store()
                .withPartitions(
                        Redefine.location(found.definition(), table.location().toString()), table);
    }

    private Table define(Found found) throws IOException {
        return Definitions.table(conf, found.definition(), location(found));
    }

    private Path location(Found found) throws IOException {
        CreateTable table = found.definition();
        if (table.location() != null) {
            return Locations.resolve(conf, table.location());
        }
        Optional<Path> place = names.lasting == null ? Optional.empty() : names.lasting.defaultLocation(table.name());
        return place.orElseThrow(
                () -> new UnskewException("table %s has no LOCATION. Give it one, or pass --warehouse DIR."
                        .formatted(table.name().table())));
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
                : location(new Found(store, table));
        Found placed = new Found(store, Redefine.location(table, location.toString()));
        if (!table.external()) {
            define(placed);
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
        Path location = location(placed);
        if (live && !folderExists(location)) {
            Folders.create(conf, location);
        }
        placed.store().create(placed.definition());
    }

    private boolean folderExists(Path location) throws IOException {
        return Locations.exists(conf, location)
                || Locations.isGlob(location.toUri().getPath());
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
        if (!isPlainName(name)) {
            throw new UnskewException("'" + name + "' cannot name a table or database. Use letters, digits and _.");
        }
    }
}
