package io.unskew.catalog;

import io.unskew.catalog.Namespace.Found;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.sql.CreateTable;
import io.unskew.sql.TableName;
import io.unskew.table.FileSystems;
import io.unskew.table.PartitionNames;
import io.unskew.table.Table;
import io.unskew.table.TableDiscovery;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * What a command's table argument stands for. Columns come from the first that exists of {@code --schema}, {@code
 * --ddl}, the warehouse or Metastore, {@code _table.sql} and the files.
 */
public final class Sources {
    private static final Pattern NAME =
            Pattern.compile("(`[^`/]+`|[\\p{L}\\p{N}_-]+)(\\.(`[^`/]+`|[\\p{L}\\p{N}_-]+))?");
    private static final Pattern COMPRESSED = Pattern.compile("(?i)(?<=.)\\.(gz|bz2|snappy|lz4|zst|deflate)$");
    private static final Pattern FILE =
            Pattern.compile("(?i).*\\.(csv|tsv|txt|avro|parquet|orc|gz|bz2|snappy|lz4|zst)");

    private final Configuration conf;
    private final Catalog catalog;
    private final Namespace names;
    private final ReadOptions reading;

    Sources(Configuration conf, Catalog catalog, Namespace names, ReadOptions reading) {
        this.conf = conf;
        this.catalog = catalog;
        this.names = names;
        this.reading = reading;
    }

    /** Returns the last name, less its extension. That of a glob is the last one with no wildcard. */
    public String defaultAlias(String source) throws IOException {
        if (NAME.matcher(source).matches() && findNamed(source, true).isPresent()) {
            return names.qualify(unquoted(source)).table();
        }
        Path path = Locations.resolve(conf, source);
        if (!Locations.exists(conf, path)) {
            while (Locations.isGlob(path.getName())) {
                path = path.getParent();
            }
        }
        String name = COMPRESSED.matcher(path.getName()).replaceFirst("");
        return name.lastIndexOf('.') > 0 ? name.substring(0, name.lastIndexOf('.')) : name;
    }

    public Table open(String source, String alias) throws IOException {
        Optional<Found> found = find(source, true);
        if (found.isPresent()) {
            return reading.applyTo(catalog.open(found.get()), alias);
        }
        Path path = Locations.resolve(conf, source);
        Optional<Table> defined = unplaced(path, List.of(alias, path.getName()));
        if (defined.isEmpty()) {
            defined = defined(path);
        }
        if (defined.isPresent()) {
            return reading.applyTo(defined.get(), alias);
        }
        if (NAME.matcher(source).matches() && !Locations.exists(conf, path)) {
            List<String> known = names.allDeclared().stream()
                    .map(table -> table.name().table())
                    .toList();
            throw new UnskewException(source + ": no such file, folder or declared table"
                    + Namespace.didYouMean(source, known)
                            .map(hint -> ". " + hint)
                            .orElse(""));
        }
        return reading.inZone(
                TableDiscovery.discover(conf, alias, path, reading.schema(alias), reading.options(alias)));
    }

    /** Returns the name of the catalog's table that an output target stands for, by its name or by its location. */
    public Optional<String> declaredTarget(String target) throws IOException {
        return find(target, false).map(found -> found.definition().name().toString());
    }

    /** Returns the table in a folder that has a definition or any data, as a write into it must see it. */
    public Optional<Table> existing(Path folder) throws IOException {
        Optional<Table> defined = definedAt(folder, false);
        if (defined.isPresent() || !Folders.hasData(conf, folder)) {
            return defined;
        }
        Table found = TableDiscovery.discover(conf, folder.getName(), folder, null, Map.of());
        List<Field> anyValue = found.partitionColumns().names().stream()
                .map(name -> new Field(name, Type.STRING))
                .toList();
        return Optional.of(new Table(
                found.name(),
                folder,
                found.columns(),
                new Schema(anyValue),
                found.storage(),
                found.inferred(),
                null,
                0,
                null));
    }

    private Optional<Found> find(String source, boolean toRead) throws IOException {
        Optional<Found> named = NAME.matcher(source).matches() ? findNamed(source, toRead) : Optional.empty();
        if (named.isPresent()) {
            return named;
        }
        return declaredAt(Locations.resolve(conf, source));
    }

    private Optional<Found> findNamed(String source, boolean toRead) throws IOException {
        String name = unquoted(source);
        Optional<Found> declared = names.findDeclared(name);
        if (declared.isPresent()) {
            return declared.filter(
                    found -> found.definition().location() != null || names.lasting instanceof Warehouse);
        }
        boolean qualified = name.contains(".");
        if (names.lasting == null) {
            return Optional.empty();
        }
        Path path = Locations.resolve(conf, source);
        boolean pathExists = Locations.exists(conf, path);
        // hive-site.xml is often just there, and must not turn a command on plain files into one that needs a server.
        boolean looksLikeTable = qualified
                && !FILE.matcher(name).matches()
                && !(pathExists
                        && FileSystems.of(conf, path).getFileStatus(path).isFile());
        boolean surelyPath = !looksLikeTable && (pathExists || !toRead);
        if (surelyPath && !(names.lasting instanceof Warehouse)) {
            return Optional.empty();
        }
        TableName wanted = names.qualify(name);
        Optional<Found> found = names.find(wanted);
        if (found.isEmpty() && !pathExists && !surelyPath && names.databases().contains(wanted.database())) {
            throw names.missing(wanted);
        }
        return found;
    }

    private Optional<Found> declaredAt(Path path) throws IOException {
        for (CreateTable table : names.allDeclared()) {
            String location = table.location();
            // By name first: resolving a location opens its file system, which may be out of reach.
            if (location != null
                    && location.contains(path.getName())
                    && Locations.resolve(conf, location).equals(path)) {
                return Optional.of(new Found(names.declared, table));
            }
        }
        return Optional.empty();
    }

    /** A declared table with no LOCATION describes the path that goes by its name. */
    private Optional<Table> unplaced(Path path, List<String> candidates) throws IOException {
        for (String name : candidates) {
            Optional<Found> found = names.findDeclared(name);
            if (found.isPresent() && found.get().definition().location() == null) {
                return Optional.of(Definitions.table(conf, found.get().definition(), path));
            }
        }
        return Optional.empty();
    }

    /** A partition's folder, a part file and a glob of either have the columns of the table that they lie in. */
    private Optional<Table> defined(Path path) throws IOException {
        Optional<Table> own = definedAt(path, true);
        if (own.isPresent()) {
            return own;
        }
        Set<String> above = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Path below = path; !below.isRoot(); below = below.getParent()) {
            String name = below.getName();
            String key = PartitionNames.key(name);
            if (key == null && !(below.equals(path) && name.startsWith("part-")) && !name.equals("*")) {
                break;
            }
            if (Locations.isGlob(name)) {
                above.clear();
            } else if (key != null) {
                above.add(key);
            }
            Optional<Table> whole = definedAt(below.getParent(), true);
            if (whole.isPresent()) {
                Table table = Tables.at(whole.get(), whole.get().name(), path).withRegistered(null);
                List<Field> partitionColumns = table.partitionColumns().fields().stream()
                        .filter(column -> !above.contains(column.name()))
                        .toList();
                return Optional.of(Tables.withColumns(table, table.columns(), new Schema(partitionColumns)));
            }
        }
        return Optional.empty();
    }

    private Optional<Table> definedAt(Path folder, boolean toRead) throws IOException {
        Optional<Found> declared = declaredAt(folder);
        if (declared.isPresent()) {
            return Optional.of(catalog.open(declared.get()));
        }
        Optional<CreateTable> definition = Warehouse.read(conf, folder);
        if (definition.isEmpty()) {
            return Optional.empty();
        }
        Table table = Definitions.table(conf, definition.get(), FolderStore.location(definition.get()));
        List<String> untyped = Definitions.untyped(definition.get());
        if (toRead && !untyped.isEmpty()) {
            table = Partitions.withInferredTypes(conf, table, untyped);
        }
        return Optional.of(FolderStore.withListedPartitions(conf, definition.get(), table));
    }

    private static String unquoted(String name) {
        return name.replace("`", "");
    }
}
