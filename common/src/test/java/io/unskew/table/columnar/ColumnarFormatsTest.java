package io.unskew.table.columnar;

import static io.unskew.table.columnar.Samples.CONF;
import static io.unskew.table.columnar.Samples.EVERY_TYPE;
import static io.unskew.table.columnar.Samples.FAIL;
import static io.unskew.table.columnar.Samples.column;
import static io.unskew.table.columnar.Samples.comparable;
import static io.unskew.table.columnar.Samples.inspect;
import static io.unskew.table.columnar.Samples.join;
import static io.unskew.table.columnar.Samples.layout;
import static io.unskew.table.columnar.Samples.listed;
import static io.unskew.table.columnar.Samples.local;
import static io.unskew.table.columnar.Samples.newFile;
import static io.unskew.table.columnar.Samples.read;
import static io.unskew.table.columnar.Samples.rows;
import static io.unskew.table.columnar.Samples.scan;
import static io.unskew.table.columnar.Samples.schema;
import static io.unskew.table.columnar.Samples.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Batch;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import io.unskew.data.Values;
import io.unskew.expr.Evaluator;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.table.Concatenation;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.FormatKind;
import io.unskew.table.Formats;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import io.unskew.table.avro.AvroConcatenation;
import io.unskew.table.orc.OrcConcatenation;
import io.unskew.table.parquet.ParquetConcatenation;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What Parquet, ORC and Avro all promise. */
@ParameterizedClass
@EnumSource(names = {"PARQUET", "ORC", "AVRO"})
class ColumnarFormatsTest {
    private static final long LITTLE_MEMORY = 1 << 17;
    private static final Schema ID_AND_TEXT = schema("id", Type.BIGINT, "text", Type.STRING);

    @Parameter
    FormatKind kind;

    @TempDir
    File folder;

    private Concatenation<?> concatenation() {
        return switch (kind) {
            case PARQUET -> new ParquetConcatenation();
            case ORC -> new OrcConcatenation();
            default -> new AvroConcatenation();
        };
    }

    @Test
    void everyTypeSurvivesEveryCodec() throws IOException {
        List<List<Object>> rows = rows(EVERY_TYPE, 3000, 1);
        for (String codec : List.of("none", "snappy", "gzip", "zstd", kind == FormatKind.AVRO ? "bzip2" : "lz4")) {
            DataFile file =
                    write(folder, Storage.of(kind).with(Storage.COMPRESSION, codec), EVERY_TYPE, rows, 64 << 20);
            assertThat(read(file, EVERY_TYPE)).as(codec).isEqualTo(comparable(rows));
        }
    }

    @Test
    void slicesOfAnySizeGiveEachRowOnce() throws IOException {
        List<List<Object>> rows = rows(EVERY_TYPE, 12_000, 2);
        DataFile file = write(folder, Storage.of(kind), EVERY_TYPE, rows, LITTLE_MEMORY);
        TableScan scan = scan(file, EVERY_TYPE, Expr.Literal.TRUE);
        for (long size : List.of(file.length() - 1, 100_003L, 20_011L)) {
            List<List<List<Object>>> slices = readInSlices(file, scan, size);
            assertThat(slices.stream().flatMap(List::stream).toList()).isEqualTo(comparable(rows));
            assertThat(slices.stream().filter(slice -> !slice.isEmpty()).count())
                    .isGreaterThanOrEqualTo(size > 200_000 ? 1 : 3);
        }
    }

    @Test
    void slicesOfOneByteGiveEachRowOnce() throws IOException {
        List<List<Object>> rows = rows(ID_AND_TEXT, 3, 3);
        DataFile file = write(folder, kind, ID_AND_TEXT, rows);
        assertThat(readInSlices(file, scan(file, ID_AND_TEXT, Expr.Literal.TRUE), 1).stream()
                        .flatMap(List::stream))
                .isEqualTo(rows);
    }

    private static List<List<List<Object>>> readInSlices(DataFile file, TableScan scan, long size) throws IOException {
        List<List<List<Object>>> slices = new ArrayList<>();
        for (long start = 0; start < file.length(); start += size) {
            slices.add(read(new FileSlice(file, start, Math.min(size, file.length() - start)), scan, FAIL));
        }
        return slices;
    }

    @Test
    void aScanGetsItsColumnsInItsOrderOrNoneAtAll() throws IOException {
        DataFile file = write(folder, kind, ID_AND_TEXT, List.of(List.of(1L, "a"), List.of(2L, "b")));
        Table table = Table.of("t", file.path(), ID_AND_TEXT, file.storage());
        assertThat(read(file.whole(), new TableScan(table, List.of(1, 0, 1), Expr.Literal.TRUE), FAIL))
                .containsExactly(List.of("a", 1L, "a"), List.of("b", 2L, "b"));
        assertThat(read(file.whole(), new TableScan(table, List.of(), Expr.Literal.TRUE), FAIL))
                .containsExactly(List.of(), List.of());
        assertThat(Formats.of(kind).estimateRows(CONF, file)).hasValue(2);
    }

    @Test
    void readingStopsWhenTheSinkHasEnough() throws IOException {
        DataFile file = write(folder, kind, ID_AND_TEXT, rows(ID_AND_TEXT, 10_000, 4));
        List<Batch> batches = new ArrayList<>();
        Formats.of(kind).read(CONF, file.whole(), scan(file, ID_AND_TEXT, Expr.Literal.TRUE), FAIL, new Sink() {
            @Override
            public void accept(Batch batch) {
                batches.add(batch);
            }

            @Override
            public void finish() {
                throw new AssertionError("a reader does not finish its sink");
            }

            @Override
            public boolean wantsMore() {
                return batches.isEmpty();
            }
        });
        assertThat(batches).hasSize(1);
    }

    @Test
    void valuesOfSeveralMegabytesSurvive() throws IOException {
        List<List<Object>> rows = column("x".repeat(3 << 20), null, "y".repeat(3 << 20), "", "x".repeat(3 << 20));
        assertThat(read(write(folder, kind, schema("text", Type.STRING), rows))).isEqualTo(rows);
    }

    @Test
    void filesThatDifferAreReadAsOneTable() throws IOException {
        DataFile old = write(
                folder,
                kind,
                schema("ID", Type.INT, "price", Type.decimal(5, 1)),
                List.of(List.of(1L, new BigDecimal("1234.5"))));
        DataFile later = write(
                folder,
                kind,
                schema("note", Type.STRING, "price", Type.decimal(4, 3), "id", Type.BIGINT),
                List.of(List.of("n", new BigDecimal("0.125"), 1L << 40)));
        DataFile nameless = write(folder, kind, schema("_col0", Type.INT), column(7L));
        Schema table = inspect(nameless, old, later);
        assertThat(table).hasToString("ID bigint, price decimal(7,3), note string");
        assertThat(read(old, table)).containsExactly(Arrays.asList(1L, new BigDecimal("1234.500"), null));
        assertThat(read(later, table)).containsExactly(List.of(1L << 40, new BigDecimal("0.125"), "n"));
        assertThat(read(nameless, table)).containsExactly(Arrays.asList(7L, null, null));
    }

    @Test
    void aValueThatWouldChangeIsABadRow() throws IOException {
        DataFile file = write(folder, kind, schema("n", Type.BIGINT), column(1L, 1L << 40, 3L));
        TableScan narrow = scan(file, schema("n", Type.INT), Expr.Literal.TRUE);
        assertThatThrownBy(() -> read(file.whole(), narrow, FAIL))
                .hasMessageContainingAll(local(file).getName(), "'1099511627776' does not fit int (column n)");
        assertThat(read(file.whole(), narrow, (_, _) -> true)).isEqualTo(column(1L, null, 3L));
        List<String> setAside = new ArrayList<>();
        assertThat(read(file.whole(), narrow, (_, row) -> !setAside.add(new String(row, StandardCharsets.UTF_8))))
                .isEqualTo(column(1L, 3L));
        assertThat(setAside).containsExactly("1099511627776");
    }

    @Test
    void columnsThatCannotBeTheTablesAreRefused() throws IOException {
        DataFile numbers = write(folder, kind, schema("n", Type.BIGINT), column(1L));
        DataFile days = write(folder, kind, schema("n", Type.DATE), column(LocalDate.EPOCH));
        assertThatThrownBy(() -> read(numbers, schema("n", Type.DATE)))
                .hasMessageContainingAll(
                        local(numbers).getName(), "column n is bigint in this file and date in the table");
        assertThatThrownBy(() -> read(numbers, schema("other", Type.BIGINT)))
                .hasMessageContaining("none of the table's columns");
        assertThatThrownBy(() -> inspect(numbers, days))
                .hasMessageContainingAll(local(numbers).getName(), local(days).getName());
    }

    @Test
    void statisticsSkipNoRowThatPasses() throws IOException {
        Random random = new Random(5);
        for (Field field : EVERY_TYPE.fields()) {
            Schema schema = Schema.of(field);
            List<List<Object>> rows = rows(schema, 4, random.nextLong());
            DataFile file = write(folder, kind, schema, rows);
            for (List<Object> probe : Stream.concat(rows.stream(), rows(schema, 2, random.nextLong()).stream())
                    .toList()) {
                for (String operator : List.of("=", "<=>", "!=", "<", "<=", ">", ">=")) {
                    List<Expr> sides =
                            List.of(Expr.column(schema, 0), new Expr.Literal(probe.getFirst(), field.type()));
                    Expr filter = Functions.call(operator, random.nextBoolean() ? sides : sides.reversed());
                    if (Evaluator.of(filter, 0).select(Values.batch(schema.types(), rows), new int[rows.size()]) > 0) {
                        assertThat(read(file.whole(), scan(file, schema, filter), FAIL))
                                .as("%s", filter)
                                .hasSameSizeAs(rows);
                    }
                }
            }
        }
    }

    @Test
    void aSelectiveFilterSkipsRowGroupsAndStripes() throws IOException {
        List<List<Object>> rows = LongStream.range(0, 40_000)
                .mapToObj(id -> List.<Object>of(id, "key%06d%x".formatted(id, id * 0x9E3779B97F4A7C15L)))
                .toList();
        DataFile file = write(folder, Storage.of(kind), ID_AND_TEXT, rows, LITTLE_MEMORY);
        for (int column = 0; column < 2; column++) {
            Expr filter = Functions.call(
                    "=",
                    Expr.column(ID_AND_TEXT, column),
                    new Expr.Literal(rows.get(25_000).get(column), ID_AND_TEXT.type(column)));
            assertThat(read(file.whole(), scan(file, ID_AND_TEXT, filter), FAIL))
                    .contains(rows.get(25_000))
                    .hasSizeLessThanOrEqualTo(kind == FormatKind.AVRO ? rows.size() : rows.size() / 3);
        }
    }

    @Test
    void aCutOffFileIsAnErrorThatNamesIt() throws IOException {
        DataFile whole = write(folder, kind, ID_AND_TEXT, rows(ID_AND_TEXT, 300, 6));
        byte[] bytes = Files.readAllBytes(local(whole).toPath());
        for (int length : List.of(1, 3, 40, bytes.length / 2, bytes.length - 17, bytes.length - 1)) {
            File cut = Files.write(newFile(folder).toPath(), Arrays.copyOf(bytes, length))
                    .toFile();
            assertThatThrownBy(() -> read(listed(cut, whole.storage()), ID_AND_TEXT))
                    .isInstanceOf(UnskewException.class)
                    .hasMessageContainingAll(cut.getName(), "cut off");
            assertThatThrownBy(() -> join(concatenation(), folder, List.of(whole, listed(cut, whole.storage()))))
                    .isInstanceOf(UnskewException.class)
                    .hasMessageContaining(cut.getName());
        }
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void damageNeverEscapesAsAnotherKindOfFailure() throws IOException {
        DataFile file = write(folder, kind, EVERY_TYPE, rows(EVERY_TYPE, 60, 7));
        byte[] bytes = Files.readAllBytes(local(file).toPath());
        Random random = new Random(8);
        int refused = 0;
        for (int trial = 0; trial < 400; trial++) {
            byte[] damaged = bytes.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            Files.write(local(file).toPath(), damaged);
            try {
                Formats.of(kind)
                        .read(CONF, file.whole(), scan(file, EVERY_TYPE, Expr.Literal.TRUE), FAIL, Sink.of(_ -> {}));
            } catch (UnskewException failure) {
                assertThat(failure).hasMessageContaining(local(file).getName());
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(50);
    }

    @Test
    void joinedFilesKeepEveryRowInOrder() throws IOException {
        List<List<Object>> all = new ArrayList<>();
        List<DataFile> files = new ArrayList<>();
        for (int count : List.of(3, 1, 0, 2500, 40, 7)) {
            List<List<Object>> rows = new ArrayList<>(rows(EVERY_TYPE, count, count));
            Random noise = new Random(count);
            // The middle file is large enough to be copied, and those around it are rebuilt.
            for (int row = 0; count == 2500 && row < count; row++) {
                byte[] raw = new byte[500];
                noise.nextBytes(raw);
                rows.get(row).set(EVERY_TYPE.indexOf("raw"), raw);
            }
            all.addAll(rows);
            files.add(write(folder, kind, EVERY_TYPE, rows));
        }
        DataFile joined = join(concatenation(), folder, files);
        List<List<List<Object>>> slices =
                readInSlices(joined, scan(joined, EVERY_TYPE, Expr.Literal.TRUE), joined.length() / 3);
        assertThat(slices.stream().flatMap(List::stream).toList()).isEqualTo(comparable(all));
    }

    @Test
    void anotherSchemaOrCodecIsAnotherLayout() throws IOException {
        Schema ints = schema("n", Type.INT);
        List<String> layouts = new ArrayList<>();
        for (DataFile file : List.of(
                write(folder, kind, ints, column(1L)),
                write(folder, kind, schema("m", Type.INT), column(1L)),
                write(folder, kind, schema("n", Type.DATE), column(LocalDate.EPOCH)),
                write(folder, Storage.of(kind).with(Storage.COMPRESSION, "zstd"), ints, column(1L), LITTLE_MEMORY))) {
            layouts.add(layout(concatenation(), file));
        }
        assertThat(layouts).doesNotHaveDuplicates();
    }

    @Test
    void anUnknownCodecIsAUsageError() {
        assertThatThrownBy(() -> Formats.of(kind).extension(Storage.of(kind).with(Storage.COMPRESSION, "zip")))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("'zip'", "snappy");
    }
}
