package io.unskew.table.parquet;

import static io.unskew.table.columnar.Samples.CONF;
import static io.unskew.table.columnar.Samples.EVERY_TYPE;
import static io.unskew.table.columnar.Samples.column;
import static io.unskew.table.columnar.Samples.comparable;
import static io.unskew.table.columnar.Samples.duck;
import static io.unskew.table.columnar.Samples.inspect;
import static io.unskew.table.columnar.Samples.join;
import static io.unskew.table.columnar.Samples.layout;
import static io.unskew.table.columnar.Samples.listed;
import static io.unskew.table.columnar.Samples.local;
import static io.unskew.table.columnar.Samples.newFile;
import static io.unskew.table.columnar.Samples.read;
import static io.unskew.table.columnar.Samples.rows;
import static io.unskew.table.columnar.Samples.schema;
import static io.unskew.table.columnar.Samples.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.table.DataFile;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB and parquet-java read what we write, and we read what they write. */
class ParquetInteropTest {
    private static final Storage PARQUET = Storage.of(FormatKind.PARQUET);

    @TempDir
    File folder;

    private DataFile byDuckDb(String query, String options) throws SQLException {
        File file = newFile(folder);
        duck("COPY (%s) TO '%s' (FORMAT parquet %s)".formatted(query, file, options));
        return listed(file, PARQUET);
    }

    private static String from(DataFile... files) {
        return Arrays.stream(files)
                .map(file -> "'" + local(file) + "'")
                .collect(Collectors.joining(",", " FROM read_parquet([", "])"));
    }

    private DataFile byLibrary(
            String fields,
            Map<String, String> metadata,
            WriterVersion version,
            int rows,
            BiConsumer<Group, Integer> fill)
            throws IOException {
        File file = newFile(folder);
        MessageType type = MessageTypeParser.parseMessageType("message m {" + fields + "}");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file.toPath()))
                .withConf(new Configuration(CONF))
                .withType(type)
                .withExtraMetaData(metadata)
                .withWriterVersion(version)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withPageSize(3000)
                .withDictionaryPageSize(3000)
                .build()) {
            for (int row = 0; row < rows; row++) {
                Group group = new SimpleGroup(type);
                fill.accept(group, row);
                writer.write(group);
            }
        }
        return listed(file, PARQUET);
    }

    private static List<Group> libraryRows(DataFile file) throws IOException {
        List<Group> groups = new ArrayList<>();
        try (ParquetReader<Group> reader = ParquetReader.builder(new GroupReadSupport(), file.path())
                .withConf(CONF)
                .usePageChecksumVerification()
                .build()) {
            for (Group group = reader.read(); group != null; group = reader.read()) {
                groups.add(group);
            }
        }
        return groups;
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "zstd", "gzip", "lz4"})
    void duckDbReadsOursAndWeReadItsCopy(String codec) throws Exception {
        List<List<Object>> rows = rows(EVERY_TYPE, 5000, 1);
        DataFile ours = write(folder, PARQUET.with(Storage.COMPRESSION, codec), EVERY_TYPE, rows, 1 << 20);
        // The driver shifts days before 1582 on their way out, so it is asked for their numbers.
        int day = EVERY_TYPE.indexOf("day");
        List<List<Object>> seen = duck("SELECT * REPLACE (day - DATE '1970-01-01' AS day)" + from(ours)).stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(at -> at == day && row.get(at) instanceof Long days
                                ? LocalDate.ofEpochDay(days)
                                : row.get(at))
                        .toList())
                .toList();
        assertThat(seen).isEqualTo(comparable(rows));
        String version = codec.equals("zstd") ? "v2" : "v1";
        assertThat(read(
                        byDuckDb(from(ours), ", COMPRESSION %s, PARQUET_VERSION %s".formatted(codec, version)),
                        EVERY_TYPE))
                .isEqualTo(comparable(rows));
    }

    @Test
    void ourStatisticsAreTheTrueBounds() throws Exception {
        DataFile ours = write(folder, FormatKind.PARQUET, EVERY_TYPE, rows(EVERY_TYPE, 3000, 2));
        for (String name : List.of("i8", "i64", "f32", "d9", "d38", "text")) {
            assertThat(duck(
                            "SELECT stats_min_value, stats_max_value, stats_null_count FROM parquet_metadata('%s') WHERE path_in_schema = '%s'"
                                    .formatted(local(ours), name)))
                    .isEqualTo(
                            duck("SELECT min(%1$s)::VARCHAR, max(%1$s)::VARCHAR, count(*) - count(%1$s)".formatted(name)
                                    + from(ours)));
        }
    }

    @Test
    void aDictionaryIsKeptOnlyWhereItPays() throws Exception {
        List<List<Object>> rows = LongStream.range(0, 50_000)
                .mapToObj(id -> List.<Object>of(id, "city" + id % 50))
                .toList();
        DataFile ours = write(folder, FormatKind.PARQUET, schema("id", Type.BIGINT, "city", Type.STRING), rows);
        assertThat(duck("SELECT dictionary_page_offset IS NOT NULL FROM parquet_metadata('%s') ORDER BY column_id"
                        .formatted(local(ours))))
                .isEqualTo(column(false, true));
    }

    @Test
    void parquetJavaReadsOursWithItsChecksums() throws IOException {
        Schema schema = schema("id", Type.BIGINT, "text", Type.STRING, "yes", Type.BOOLEAN);
        List<List<Object>> rows = rows(schema, 9000, 3);
        List<List<Object>> seen = libraryRows(write(folder, PARQUET, schema, rows, 1 << 17)).stream()
                .map(group -> Arrays.<Object>asList(
                        group.getFieldRepetitionCount(0) == 0 ? null : group.getLong(0, 0),
                        group.getFieldRepetitionCount(1) == 0 ? null : group.getString(1, 0),
                        group.getFieldRepetitionCount(2) == 0 ? null : group.getBoolean(2, 0)))
                .toList();
        assertThat(seen).isEqualTo(rows);
    }

    @Test
    void typesThatHiveLacksGetOneThatHoldsThem() throws Exception {
        DataFile file = byDuckDb(
                "SELECT 255::UTINYINT a, 4294967295::UINTEGER b, 18446744073709551615::UBIGINT c, "
                        + "'00112233-4455-6677-8899-aabbccddeeff'::UUID d, '1969-12-31 23:59:59.123456789'::TIMESTAMP_NS e",
                "");
        assertThat(inspect(file)).hasToString("a smallint, b bigint, c decimal(20,0), d string, e timestamp");
        assertThat(read(file))
                .containsExactly(List.of(
                        255L,
                        4294967295L,
                        new BigDecimal("18446744073709551615"),
                        "00112233-4455-6677-8899-aabbccddeeff",
                        LocalDateTime.parse("1969-12-31T23:59:59.123456789")));
    }

    @ParameterizedTest
    @EnumSource
    void nestedColumnsAreSkippedByJobsAndKeptByJoins(WriterVersion version) throws Exception {
        List<DataFile> files = new ArrayList<>();
        for (int rows : List.of(2, 3000, 1)) {
            files.add(byLibrary(
                    "required int64 id; optional group tags (LIST) { repeated group list { optional binary element (STRING); } }"
                            + " optional group point { required double x; repeated int32 ys; } optional binary text (STRING); optional boolean yes;",
                    Map.of(),
                    version,
                    rows,
                    (group, row) -> {
                        group.append("id", row * 7919L).append("yes", row % 3 == 0);
                        if (row % 5 != 1) {
                            Group tags = group.append("text", "text " + row).addGroup("tags");
                            IntStream.range(0, row % 4)
                                    .forEach(tag -> tags.addGroup("list").append("element", "t" + tag * row));
                            tags.addGroup("list");
                            group.addGroup("point")
                                    .append("x", row / 3.0)
                                    .append("ys", row)
                                    .append("ys", -row);
                        }
                    }));
        }
        DataFile large = files.get(1);
        assertThat(inspect(large))
                .hasToString(
                        "id bigint, tags array<string>, point struct<x:double,ys:array<int>>, text string, yes boolean");
        assertThat(read(large)).isEqualTo(duck("SELECT id, text, yes" + from(large)));
        assertThatThrownBy(() -> read(large, schema("tags", Type.STRING)))
                .hasMessageContaining("column tags is array<string>");

        DataFile joined = join(new ParquetConcatenation(), folder, files);
        assertThat(duck("SELECT COLUMNS(*)::VARCHAR" + from(joined)))
                .isEqualTo(duck("SELECT COLUMNS(*)::VARCHAR" + from(files.toArray(DataFile[]::new))));
        assertThat(libraryRows(joined).get(5))
                .hasToString(libraryRows(large).get(3).toString());
        assertThat(duck("SELECT num_row_groups FROM parquet_file_metadata('%s')".formatted(local(joined))))
                .isEqualTo(column(1L));
    }

    @Test
    void aLargeRowGroupIsCopiedWithItsDictionary() throws Exception {
        String query = "SELECT hash(range) h, 'c' || range %% 9 c, [range, NULL] l FROM range(%d)";
        List<DataFile> files = List.of(
                byDuckDb(query.formatted(5), ""),
                byDuckDb(query.formatted(120_000), ""),
                byDuckDb(query.formatted(5), ""));
        DataFile joined = join(new ParquetConcatenation(), folder, files);
        String digest = "SELECT count(*), sum(hash(h, c, l))::VARCHAR";
        assertThat(duck(digest + from(joined))).isEqualTo(duck(digest + from(files.toArray(DataFile[]::new))));
        assertThat(duck("SELECT num_row_groups FROM parquet_file_metadata('%s')".formatted(local(joined))))
                .isEqualTo(column(3L));
    }

    /** One row of a date and an INT96 that store this instant. */
    private DataFile storing(String instant, Map<String, String> metadata) throws IOException {
        long seconds = Instant.parse(instant).getEpochSecond();
        int day = (int) Math.floorDiv(seconds, 86_400);
        return byLibrary(
                "required int32 day (DATE); required int96 time;",
                metadata,
                WriterVersion.PARQUET_1_0,
                1,
                (group, _) -> group.append("day", day)
                        .append(
                                "time",
                                new NanoTime(day + 2_440_588, Math.floorMod(seconds, 86_400) * 1_000_000_000L)));
    }

    private static String readIn(String zone, DataFile file) throws IOException {
        return read(listed(local(file), PARQUET.with(Storage.TIME_ZONE, zone)))
                .getFirst()
                .toString();
    }

    @Test
    void aRecordedZoneWinsAndTheOptionCoversTheRest() throws Exception {
        DataFile recorded = storing("2021-07-01T02:00:00Z", Map.of("writer.time.zone", "America/New_York"));
        DataFile silent = storing("2021-07-01T02:00:00Z", Map.of());
        assertThat(readIn("Asia/Shanghai", recorded)).isEqualTo("[2021-07-01, 2021-06-30T22:00]");
        assertThat(readIn("Asia/Shanghai", silent)).isEqualTo("[2021-07-01, 2021-07-01T10:00]");
        assertThat(read(silent).getFirst()).hasToString("[2021-07-01, 2021-07-01T02:00]");
        assertThat(readIn(
                        "+08:00",
                        byDuckDb(
                                "SELECT '2021-07-01 02:00:00+00'::TIMESTAMPTZ a, '2021-07-01 02:00:00'::TIMESTAMP b",
                                "")))
                .isEqualTo("[2021-07-01T10:00, 2021-07-01T02:00]");
        assertThat(layout(new ParquetConcatenation(), recorded))
                .isNotEqualTo(layout(new ParquetConcatenation(), silent));
    }

    @Test
    void oldDaysFollowTheirWritersCalendar() throws Exception {
        String instant = "1000-01-06T00:00:00Z";
        assertThat(readIn("UTC", storing(instant, Map.of()))).isEqualTo("[1000-01-01, 1000-01-01T00:00]");
        assertThat(readIn("UTC", storing(instant, Map.of("writer.date.proleptic", "true"))))
                .isEqualTo("[1000-01-06, 1000-01-01T00:00]");
        assertThat(readIn("UTC", storing(instant, Map.of("org.apache.spark.version", "3.5.1"))))
                .isEqualTo("[1000-01-06, 1000-01-06T00:00]");
        assertThat(readIn("UTC", storing(instant, Map.of("org.apache.spark.version", "2.4.8"))))
                .isEqualTo("[1000-01-01, 1000-01-01T00:00]");
        assertThat(readIn("UTC", byDuckDb("SELECT DATE '1000-01-06'", ""))).isEqualTo("[1000-01-06]");
    }

    @Test
    void timestampsKeepTheirNanosecondsInEveryYear() throws IOException {
        Schema schema = schema("time", Type.TIMESTAMP);
        List<List<Object>> rows = column(
                LocalDateTime.parse("0001-01-01T00:00:00.000000001"),
                LocalDateTime.parse("9999-12-31T23:59:59.999999999"));
        assertThat(read(write(folder, FormatKind.PARQUET, schema, rows))).isEqualTo(rows);
        assertThatThrownBy(() ->
                        write(folder, FormatKind.PARQUET, schema, column(LocalDateTime.parse("1582-10-10T00:00"))))
                .hasMessageContaining("cannot hold 1582-10-10");
    }

    @Test
    void aChangedByteInAPageFailsItsChecksum() throws IOException {
        DataFile file = write(
                folder,
                PARQUET.with(Storage.COMPRESSION, "none"),
                schema("n", Type.BIGINT),
                LongStream.range(0, 999).mapToObj(List::<Object>of).toList(),
                1 << 26);
        byte[] bytes = Files.readAllBytes(local(file).toPath());
        bytes[4000]++;
        Files.write(local(file).toPath(), bytes);
        assertThatThrownBy(() -> read(file)).hasMessageContainingAll(local(file).getName(), "checksum");
    }

    @Test
    void nestingPastTheLimitIsRefused() throws IOException {
        DataFile file = byLibrary(
                "optional group g {".repeat(101) + "optional int32 n;" + "}".repeat(101),
                Map.of(),
                WriterVersion.PARQUET_1_0,
                1,
                (_, _) -> {});
        assertThatThrownBy(() -> inspect(file))
                .hasMessageContainingAll(local(file).getName(), "more than 100 levels");
    }
}
