package io.unskew.catalog;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.sql.CreateTable;
import io.unskew.sql.StorageClause;
import io.unskew.sql.Syntax;
import io.unskew.sql.TableName;
import io.unskew.table.Destination;
import io.unskew.table.FileSystems;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableDiscovery;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;

/** Tables to and from Hive's {@code CREATE TABLE}, and the {@code _table.sql} that holds one in a folder. */
public final class Definitions {
    public static final String FILE = "_table.sql";

    private static final String UNTYPED = "unskew.inferred";

    /** Far above the definition of a table with the most columns allowed. */
    private static final int MAX_BYTES = 64_000_000;

    private Definitions() {}

    /** The format that ROW FORMAT and STORED AS describe. */
    public static Storage storage(StorageClause clause) {
        return SerDes.storage("the output", clause, Map.of());
    }

    /** Returns DDL that registers the table in Hive. Unskew ignores its LOCATION when it finds it in a folder. */
    public static String ddl(Table table) {
        return Ddl.print(declare(table));
    }

    /** @param untyped partition columns that nobody gave a type: strings to Hive, and inferred by Unskew */
    public static String ddl(Table table, List<String> untyped) {
        return untyped.isEmpty()
                ? ddl(table)
                : Ddl.print(Redefine.properties(declare(table), all -> all.put(UNTYPED, String.join(",", untyped))));
    }

    static List<String> untyped(CreateTable definition) {
        String names = definition.properties().get(UNTYPED);
        return names == null ? List.of() : List.of(names.split(",", -1));
    }

    /** An unpartitioned output folder, as INSERT OVERWRITE DIRECTORY writes one. */
    public static Destination.Folder folder(Path location, Schema columns, Storage storage, Destination.Mode mode) {
        Table table = Table.of(location.getName(), location, storable(columns), storage);
        return Inserts.destination(table, mode, List.of(), ddl(table), false);
    }

    /** Gives a column of bare NULLs a type that files can hold. */
    public static Schema storable(Schema columns) {
        return new Schema(columns.fields().stream()
                .map(field -> field.type().kind() == Type.Kind.VOID ? new Field(field.name(), Type.STRING) : field)
                .toList());
    }

    /** Refuses a format that Unskew does not read. A definition with no columns, as Avro's may be, takes its files'. */
    static Table table(Configuration conf, CreateTable definition, Path location) throws IOException {
        String name = shortName(definition.name());
        Storage storage = SerDes.storage("table " + name, definition.storage(), definition.properties());
        Schema columns = definition.columns().size() > 0
                ? definition.columns()
                : TableDiscovery.discover(conf, name, location, null, Map.of()).columns();
        return new Table(
                name,
                location,
                columns,
                definition.partitionColumns(),
                storage,
                false,
                definition.skew(),
                definition.buckets(),
                null);
    }

    static String shortName(TableName name) {
        return Catalog.DEFAULT_DATABASE.equals(name.database()) ? name.table() : name.toString();
    }

    static CreateTable declare(Table table) {
        SerDes.Declared declared = SerDes.declare(table.storage());
        String word = table.name().substring(table.name().lastIndexOf('.') + 1).replaceAll("\\W", "_");
        return new CreateTable(
                new TableName(null, word.isEmpty() ? "output" : word.toLowerCase(Locale.ROOT)),
                true,
                false,
                false,
                table.columns(),
                table.partitionColumns(),
                List.of(),
                0,
                table.skew(),
                declared.clause(),
                table.location().toString(),
                declared.tableProperties());
    }

    /** Returns the definition that a folder holds, if it is a folder and holds one. */
    static Optional<CreateTable> read(Configuration conf, Path folder) throws IOException {
        Path file = new Path(folder, FILE);
        FileSystem fs = FileSystems.of(conf, file);
        if (!isFolder(fs, folder) || !fs.exists(file)) {
            return Optional.empty();
        }
        String origin = Locations.display(file);
        List<CreateTable> tables;
        try (InputStream in = fs.open(file)) {
            tables = Syntax.createTables(text(in, origin), origin);
        }
        if (tables.size() != 1) {
            throw new UnskewException(origin + " must hold one CREATE TABLE statement, and has " + tables.size());
        }
        return Optional.of(tables.getFirst());
    }

    /** Readers see the old definition or the new one, never a part. */
    static void write(Configuration conf, Path folder, String ddl) throws IOException {
        FileSystem fs = FileSystems.of(conf, folder);
        Path draft = new Path(folder, "." + FILE + "." + UUID.randomUUID());
        try (OutputStream out = fs.create(draft, false)) {
            out.write(ddl.getBytes(StandardCharsets.UTF_8));
        }
        FileUtil.rename(fs, draft, new Path(folder, FILE), Options.Rename.OVERWRITE);
    }

    /** Reads HiveQL, which is UTF-8 with or without a byte-order mark. */
    public static String text(InputStream in, String origin) throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new UnskewException(origin + " is larger than 64 MB, the limit for HiveQL. Is it the right file?");
        }
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            return text.startsWith("\ufeff") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw new UnskewException(origin + " is not UTF-8 text. Save it as UTF-8.", e);
        }
    }

    private static boolean isFolder(FileSystem fs, Path path) throws IOException {
        try {
            return fs.getFileStatus(path).isDirectory();
        } catch (FileNotFoundException e) {
            return false;
        }
    }
}
