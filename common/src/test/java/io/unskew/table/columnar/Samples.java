package io.unskew.table.columnar;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.data.Batch;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.Values;
import io.unskew.expr.Expr;
import io.unskew.table.BadRows;
import io.unskew.table.Concatenation;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.FormatKind;
import io.unskew.table.Formats;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Rows of every type, and short ways to put them into files and to get them back. */
public final class Samples {
    public static final Configuration CONF = conf();
    public static final BadRows FAIL = (problem, _) -> {
        throw new UnskewException(problem);
    };
    public static final Schema EVERY_TYPE = schema(
            "yes",
            Type.BOOLEAN,
            "i8",
            Type.TINYINT,
            "i16",
            Type.SMALLINT,
            "i32",
            Type.INT,
            "i64",
            Type.BIGINT,
            "f32",
            Type.FLOAT,
            "f64",
            Type.DOUBLE,
            "d9",
            Type.decimal(9, 2),
            "d18",
            Type.decimal(18, 0),
            "d19",
            Type.decimal(19, 19),
            "d38",
            Type.decimal(38, 6),
            "text",
            Type.STRING,
            "short",
            Type.varchar(40),
            "fixed",
            Type.character(40),
            "raw",
            Type.BINARY,
            "day",
            Type.DATE,
            "time",
            Type.TIMESTAMP);

    private Samples() {}

    private static Configuration conf() {
        Configuration conf = new Configuration(false);
        conf.setClass("fs.file.impl", RawLocalFileSystem.class, FileSystem.class);
        conf.setBoolean("fs.file.impl.disable.cache", true);
        return conf;
    }

    public static Schema schema(Object... namesAndTypes) {
        return new Schema(IntStream.range(0, namesAndTypes.length / 2)
                .mapToObj(at -> new Field((String) namesAndTypes[2 * at], (Type) namesAndTypes[2 * at + 1]))
                .toList());
    }

    /** Rows of one column. */
    public static List<List<Object>> column(Object... values) {
        return Arrays.stream(values).map(Collections::singletonList).toList();
    }

    /** Stretches of few values, of many, of nulls and of no nulls, so that writers change their encodings. */
    public static List<List<Object>> rows(Schema schema, int count, long seed) {
        Random random = new Random(seed);
        List<List<Object>> rows = new ArrayList<>();
        double nulls = 0.2;
        int distinct = 5;
        for (int row = 0; row < count; row++) {
            if (random.nextInt(700) == 0) {
                nulls = List.of(0.0, 0.0, 0.3, 1.0).get(random.nextInt(4));
                distinct = List.of(1, 20, Integer.MAX_VALUE).get(random.nextInt(3));
            }
            List<Object> values = new ArrayList<>();
            for (Type type : schema.types()) {
                Random source = new Random(new SplittableRandom(random.nextInt(distinct)).nextLong());
                values.add(random.nextDouble() < nulls ? null : value(type, source));
            }
            rows.add(values);
        }
        return rows;
    }

    private static Object value(Type type, Random random) {
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> random.nextLong() >> 56;
            case SMALLINT -> random.nextLong() >> 48;
            case INT -> random.nextLong() >> 32;
            case BIGINT -> random.nextLong() >> random.nextInt(64);
            case FLOAT -> (double) (float) random.nextGaussian();
            case DOUBLE -> random.nextInt(500) == 0 ? Double.NaN : random.nextGaussian() * 1e9;
            case DECIMAL -> {
                BigInteger digits =
                        new BigInteger(130, random).mod(BigInteger.TEN.pow(1 + random.nextInt(type.precision())));
                yield new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
            }
            case DATE -> LocalDate.ofEpochDay(random.nextInt(-719_162, 2_932_896));
            case TIMESTAMP ->
                LocalDateTime.ofEpochSecond(
                        random.nextLong(-9_000_000_000L, 9_000_000_000L),
                        random.nextInt(1000) * 1_000_000,
                        ZoneOffset.UTC);
            default -> {
                String text = "é热😀abcdefg".repeat(random.nextInt(3))
                        + (random.nextInt(9) == 0 ? "" : Long.toString(random.nextLong() >> random.nextInt(64), 36));
                yield type.isText() ? text : text.getBytes(StandardCharsets.UTF_16BE);
            }
        };
    }

    /** Makes binary values comparable by {@code equals}. */
    public static List<List<Object>> comparable(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream()
                        .map(value -> value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value)
                        .toList())
                .toList();
    }

    public static File newFile(File folder) {
        return new File(folder, UUID.randomUUID().toString());
    }

    public static DataFile listed(File file, Storage storage) {
        return new DataFile(new Path(file.toURI()), file.length(), 0, storage, List.of());
    }

    public static File local(DataFile file) {
        return new File(file.path().toUri());
    }

    public static DataFile write(File folder, FormatKind kind, Schema schema, List<List<Object>> rows)
            throws IOException {
        return write(folder, Storage.of(kind), schema, rows, 64 << 20);
    }

    public static DataFile write(File folder, Storage storage, Schema schema, List<List<Object>> rows, long memory)
            throws IOException {
        File file = newFile(folder);
        try (FSDataOutputStream out = new FSDataOutputStream(new FileOutputStream(file), null)) {
            Sink sink = Formats.of(storage.format()).write(CONF, out, schema, storage, memory);
            Random random = new Random(1);
            for (int from = 0, to; from < rows.size(); from = to) {
                to = Math.min(rows.size(), from + 1 + random.nextInt(random.nextBoolean() ? 20 : 3000));
                sink.accept(Values.batch(schema.types(), rows.subList(from, to)));
            }
            sink.finish();
        }
        return listed(file, storage);
    }

    public static Schema inspect(DataFile... files) throws IOException {
        return Formats.of(files[0].storage().format())
                .inspect(CONF, List.of(files))
                .columns();
    }

    /** A scan of the columns that are not nested. */
    public static TableScan scan(DataFile file, Schema schema, Expr filter) {
        List<Integer> plain = IntStream.range(0, schema.size())
                .filter(at -> schema.type(at).kind() != Type.Kind.NESTED)
                .boxed()
                .toList();
        return new TableScan(Table.of("t", file.path(), schema, file.storage()), plain, filter);
    }

    public static List<List<Object>> read(DataFile file) throws IOException {
        return read(file, inspect(file));
    }

    public static List<List<Object>> read(DataFile file, Schema schema) throws IOException {
        return read(file.whole(), scan(file, schema, Expr.Literal.TRUE), FAIL);
    }

    public static List<List<Object>> read(FileSlice slice, TableScan scan, BadRows badRows) throws IOException {
        List<Batch> batches = new ArrayList<>();
        Formats.of(slice.file().storage().format()).read(CONF, slice, scan, badRows, Sink.of(batches::add));
        // Only now are values taken, so that a reader that changes what it has handed on is caught.
        List<Type> types = scan.schema().types();
        return comparable(batches.stream()
                .flatMap(batch -> IntStream.range(0, batch.rows()).mapToObj(row -> Values.row(types, batch, row)))
                .toList());
    }

    /** Joins files of one layout, and checks what every join promises. */
    public static <P extends Concatenation.Piece> DataFile join(
            Concatenation<P> format, File folder, List<DataFile> files) throws IOException {
        File target = newFile(folder);
        long rows = 0;
        try (P first = format.open(CONF, files.getFirst());
                FSDataOutputStream out = new FSDataOutputStream(new FileOutputStream(target), null)) {
            Concatenation.Joiner<P> joiner = format.join(CONF, first, out, 64 << 20, () -> {});
            for (DataFile file : files) {
                try (P piece = format.open(CONF, file)) {
                    assertThat(piece.layout()).isEqualTo(first.layout());
                    rows += joiner.append(piece);
                }
            }
            joiner.finish();
        }
        DataFile joined = listed(target, files.getFirst().storage());
        assertThat(format.rows(CONF, joined)).isEqualTo(rows);
        assertThat(layout(format, joined)).isEqualTo(layout(format, files.getFirst()));
        return joined;
    }

    public static String layout(Concatenation<?> format, DataFile file) throws IOException {
        try (Concatenation.Piece piece = format.open(CONF, file)) {
            return piece.layout();
        }
    }

    /** Runs a statement in DuckDB, and returns its rows boxed as ours are. */
    public static List<List<Object>> duck(String sql) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(
                            switch (result.getObject(column)) {
                                case null -> null;
                                case java.sql.Blob _ -> result.getBytes(column);
                                case java.sql.Timestamp _ -> result.getObject(column, LocalDateTime.class);
                                case Float number -> number.doubleValue();
                                case BigInteger number -> new BigDecimal(number);
                                case UUID id -> id.toString();
                                case Byte _, Short _, Integer _ -> result.getLong(column);
                                case Object other -> other;
                            });
                }
                rows.add(row);
            }
        }
        return comparable(rows);
    }
}
