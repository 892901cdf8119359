package io.unskew.catalog;

import io.unskew.catalog.Namespace.Found;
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
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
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

    public Entries entries() {
        return new Entries(conf, this, names, scratch, live);
    }

    public Contents contents() {
        return new Contents(conf, this, names, notes, live);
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

    /** Returns every partition, empty ones too, in order. */
    public List<List<@Nullable String>> partitions(Table table) throws IOException {
        return Partitions.of(conf, table).stream().map(Table.Partition::values).toList();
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

    Table define(Found found) throws IOException {
        return Definitions.table(conf, found.definition(), location(found));
    }

    Path location(Found found) throws IOException {
        CreateTable table = found.definition();
        if (table.location() != null) {
            return Locations.resolve(conf, table.location());
        }
        Optional<Path> place = names.lasting == null ? Optional.empty() : names.lasting.defaultLocation(table.name());
        return place.orElseThrow(
                () -> new UnskewException("table %s has no LOCATION. Give it one, or pass --warehouse DIR."
                        .formatted(table.name().table())));
    }

    boolean folderExists(Path location) throws IOException {
        return Locations.exists(conf, location)
                || Locations.isGlob(location.toUri().getPath());
    }
}
