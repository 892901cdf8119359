package io.unskew.table;

import io.unskew.data.Batch;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import io.unskew.data.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Real files in a temporary folder, read and written as tables. Rows are shown with | between fields and NULL for null. */
public final class TableFixture {
    public static final Configuration CONF = new Configuration();
    public static final BadRows FAIL = (problem, _) -> {
        throw new UnskewException(problem);
    };

    private final java.nio.file.Path root;
    private int outputs;

    public TableFixture(java.nio.file.Path root) {
        this.root = root;
    }

    public Path path(String name) {
        return new Path("file", null, root.resolve(name).toString());
    }

    public TableFixture file(String name, String content) throws IOException {
        return file(name, content.getBytes(StandardCharsets.UTF_8));
    }

    public TableFixture file(String name, byte[] content) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.write(root.resolve(name), content);
        return this;
    }

    /** Options are written {@code key=value}. */
    public Table table(String name, Schema columns, String... options) throws IOException {
        return TableDiscovery.discover(CONF, "t", path(name), columns, options(options));
    }

    public Table inferred(String name, String... options) throws IOException {
        return table(name, null, options);
    }

    public static Map<String, String> options(String... pairs) {
        return Arrays.stream(pairs)
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    /** Names the columns a, b, c and so on. */
    public static Schema columns(Type... types) {
        return new Schema(IntStream.range(0, types.length)
                .mapToObj(index -> new Field(Character.toString('a' + index), types[index]))
                .toList());
    }

    public static List<String> rows(Table table) throws IOException {
        return rows(TableScan.all(table), Long.MAX_VALUE, FAIL);
    }

    public static List<String> rows(Table table, long sliceBytes) throws IOException {
        return rows(TableScan.all(table), sliceBytes, FAIL);
    }

    /** Cuts every file at the given size, whatever its format says. */
    public static List<String> rows(TableScan scan, long sliceBytes, BadRows badRows) throws IOException {
        List<String> rows = new ArrayList<>();
        try (TableReader reader = new TableReader(CONF, scan, badRows)) {
            for (DataFile file : TableFiles.list(CONF, scan, _ -> {})) {
                for (long at = 0; at < file.length(); at += sliceBytes) {
                    FileSlice slice = new FileSlice(file, at, Math.min(sliceBytes, file.length() - at));
                    reader.read(slice, Sink.of(batch -> rows.addAll(show(scan.schema(), batch))));
                }
            }
        }
        return rows;
    }

    public static List<String> show(Schema columns, Batch batch) {
        List<String> rows = new ArrayList<>();
        for (int row = 0; row < batch.rows(); row++) {
            List<String> cells = new ArrayList<>();
            for (Object value : Values.row(columns.types(), batch, row)) {
                cells.add(value == null ? "NULL" : ValueText.print(columns.type(cells.size()), value));
            }
            rows.add(String.join("|", cells));
        }
        return rows;
    }

    /** Returns rows written as {@link #show} shows them. */
    public static Batch batch(Schema columns, String... rows) {
        List<List<Object>> values = new ArrayList<>();
        for (String row : rows) {
            String[] cells = row.split("\\|", -1);
            values.add(IntStream.range(0, cells.length)
                    .mapToObj(index ->
                            cells[index].equals("NULL") ? null : ValueText.parse(columns.type(index), cells[index]))
                    .toList());
        }
        return Values.batch(columns.types(), values);
    }

    /** Writes a new table, and returns it. */
    public Table write(Schema columns, Storage storage, Batch... batches) throws IOException {
        Table table = Table.of("t", path("written-" + outputs++), columns, storage);
        write(table, List.of(), batches);
        return table;
    }

    /** Writes into a table's folders, and returns the files as they were staged. */
    public List<WrittenFile> write(Table table, List<String> fixed, Batch... batches) throws IOException {
        Destination.Folder target = new Destination.Folder(table, Destination.Mode.CREATE, fixed, null);
        TableWriter writer = new TableWriter(CONF, target, path("_staging"), "part-" + outputs++, Batch.BYTES);
        Arrays.stream(batches).forEach(writer::accept);
        writer.finish();
        for (WrittenFile file : writer.files()) {
            java.nio.file.Path folder =
                    Files.createDirectories(local(table.location()).resolve(file.folder()));
            Files.move(local(file.path()), folder.resolve(file.path().getName()));
        }
        return writer.files();
    }

    public static java.nio.file.Path onlyFile(Table table) throws IOException {
        return local(
                TableFiles.list(CONF, TableScan.all(table), _ -> {}).getFirst().path());
    }

    public static java.nio.file.Path local(Path path) {
        return java.nio.file.Path.of(path.toUri().getPath());
    }

    public static byte[] joined(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }
}
