package io.unskew.table.text;

import static io.unskew.data.Type.DATE;
import static io.unskew.data.Type.INT;
import static io.unskew.data.Type.STRING;
import static io.unskew.table.TableFixture.CONF;
import static io.unskew.table.TableFixture.FAIL;
import static io.unskew.table.TableFixture.batch;
import static io.unskew.table.TableFixture.columns;
import static io.unskew.table.TableFixture.onlyFile;
import static io.unskew.table.TableFixture.rows;
import static io.unskew.table.TableFixture.show;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Batch;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.table.DataFile;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableFiles;
import io.unskew.table.TableFixture;
import io.unskew.table.TableReader;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFormatTest {
    private static final Storage TABS = Storage.of(FormatKind.TEXT).with(Storage.DELIMITER, "\t");

    private TableFixture tables;

    @BeforeEach
    void createFolder(@TempDir java.nio.file.Path folder) {
        tables = new TableFixture(folder);
    }

    @Test
    void randomBytesSplitAsARegularExpressionSplitsThemAtEverySliceSize() throws IOException {
        Random random = new Random(1);
        List<String> pieces =
                List.of("a", "bcdefghijk", "\t", "\1", "|", "||", "\n", "\r\n", "\r", "\\N", "é", "\0", " ");
        for (int round = 0; round < 150; round++) {
            String delimiter = List.of("\t", "\1", "|", "||", "é").get(round % 5);
            int width = 1 + random.nextInt(3);
            int header = random.nextInt(3);
            String text = "\n".repeat(header) + String.join(delimiter, Collections.nCopies(width, "x")) + "\n"
                    + random.ints(random.nextInt(80), 0, pieces.size())
                            .mapToObj(pieces::get)
                            .collect(Collectors.joining());
            List<String> expected = text.lines()
                    .skip(header)
                    .filter(line -> width == 1 || !line.isEmpty())
                    .map(line -> Arrays.stream(Arrays.copyOf(line.split(Pattern.quote(delimiter), -1), width))
                            .map(field -> field == null || field.equals("\\N") ? "NULL" : field)
                            .collect(Collectors.joining("|")))
                    .toList();
            Schema schema = columns(Collections.nCopies(width, STRING).toArray(Type[]::new));
            Table table = tables.file("x", text).table("x", schema, "delimiter=" + delimiter, "header=" + header);

            for (int size : List.of(1 + random.nextInt(4), 5 + random.nextInt(60), 10_000)) {
                assertThat(rows(TableScan.all(table), size, (_, _) -> true))
                        .as("round %d, slices of %d", round, size)
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void rowsSurviveChunkBoundariesAndLinesLongerThanAChunk() throws IOException {
        List<String> expected = IntStream.range(0, 40_000)
                .mapToObj(n -> n + "|" + "v".repeat(n == 777 ? 400_000 : n % 23))
                .toList();
        Table table = tables.file("x", String.join("\r\n", expected)).table("x", columns(INT, STRING), "delimiter=|");

        assertThat(rows(table)).isEqualTo(expected);
        assertThat(rows(table, 150_001)).isEqualTo(expected);
    }

    @Test
    void escapedValuesReadBackAsWritten() throws IOException {
        Random random = new Random(2);
        List<String> pieces = List.of("\\", "\t", "\n", "\r", "N", "n", "|", "plain text", "é");
        Schema schema = columns(STRING, STRING);
        List<List<String>> values = Stream.generate(() -> Stream.generate(() -> random.nextInt(9) == 0
                                ? null
                                : random.ints(random.nextInt(6), 0, pieces.size())
                                        .mapToObj(pieces::get)
                                        .collect(Collectors.joining()))
                        .limit(2)
                        .toList())
                .limit(2000)
                .toList();
        Batch batch = Values.batch(schema.types(), values);

        for (String delimiter : List.of("\t", "||")) {
            Table table =
                    tables.write(schema, TABS.with(Storage.DELIMITER, delimiter).with(Storage.ESCAPE, "\\"), batch);
            assertThat(rows(table, 997)).isEqualTo(show(schema, batch));
        }
    }

    @Test
    void plainTextRefusesAValueThatWouldNotReadBackWhereverItsSpecialByteLies() throws IOException {
        Schema schema = columns(STRING, STRING);
        for (int at = 0; at < 18; at++) {
            Batch broken = batch(schema, "x".repeat(at) + "\n|y", "padding after it|y");
            assertThatThrownBy(() -> tables.write(schema, TABS, broken))
                    .hasMessageContaining("(column a) holds a line break");
        }
        assertThatThrownBy(() -> tables.write(schema, TABS, batch(schema, "a|b\tc")))
                .hasMessageContaining("holds the delimiter");
        assertThatThrownBy(() -> tables.write(schema, TABS, batch(schema, "a|\\N")))
                .hasMessageContaining("read back as null");
        assertThatThrownBy(() -> tables.write(schema, TABS.with(Storage.DELIMITER, "::"), batch(schema, "a:|b")))
                .hasMessageContaining("holds the delimiter");
        assertThatThrownBy(() -> tables.write(columns(INT), TABS.with(Storage.NULL, "-99"), batch(columns(INT), "-99")))
                .hasMessageContaining("read back as null");
        assertThatThrownBy(() -> tables.write(
                        columns(DATE), TABS.with(Storage.DELIMITER, "-"), batch(columns(DATE), "2026-01-01")))
                .hasMessageContaining("holds the delimiter");
    }

    @Test
    void headerAndFooterLinesAreWrittenAndSkipped() throws IOException {
        Table table = tables.write(
                columns(INT),
                TABS.with(Storage.HEADER, "2").with(Storage.FOOTER, "1"),
                batch(columns(INT), "1", "NULL"));

        assertThat(onlyFile(table)).hasContent("\na\n1\n\\N\n\n");
        assertThat(rows(table, 2)).containsExactly("1", "NULL");
    }

    @Test
    void aCharacterWhoseSecondByteIsTheDelimiterStaysWhole() throws IOException {
        byte[] gbk = "億|1\n東京|2\n".repeat(2000).getBytes(Charset.forName("GBK"));
        Table table = tables.file("x", gbk).table("x", columns(STRING, INT), "delimiter=|", "charset=GBK");

        assertThat(rows(table, 9001)).hasSize(4000).containsOnly("億|1", "東京|2");
        assertThat(onlyFile(tables.write(table.columns(), table.storage(), batch(table.columns(), "億|1"))))
                .hasBinaryContent(Arrays.copyOf(gbk, 5));
        assertThatThrownBy(() -> tables.write(table.columns(), table.storage(), batch(table.columns(), "😀|1")))
                .hasMessageContaining("GBK has no character for '😀'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "GBK"})
    void invalidBytesPassThroughUnchanged(String charset) throws IOException {
        byte[] line = {'a', (byte) 0xff, '\t', (byte) 0x96, '\n'};
        Table table = tables.file("x", line).table("x", columns(STRING, STRING), "charset=" + charset);
        List<Batch> read = new ArrayList<>();
        DataFile file = TableFiles.list(CONF, TableScan.all(table), _ -> {}).getFirst();
        new TableReader(CONF, TableScan.all(table), FAIL).read(file.whole(), Sink.of(read::add));

        assertThat(onlyFile(tables.write(table.columns(), table.storage(), read.getFirst())))
                .hasBinaryContent(line);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkNamesTheCharsetAndIsNotData(String charset) throws IOException {
        tables.file("x", "\uFEFF1\té\r\n2\t上\r\n".getBytes(Charset.forName(charset)));

        assertThat(rows(tables.table("x", columns(INT, STRING)), 3)).containsExactly("1|é", "2|上");
    }

    @Test
    void hivesThornDelimiterIsOneByte() throws IOException {
        Table table =
                tables.write(columns(INT, INT), TABS.with(Storage.DELIMITER, "þ"), batch(columns(INT, INT), "1|2"));

        assertThat(onlyFile(table)).hasBinaryContent(new byte[] {'1', (byte) 0xfe, '2', '\n'});
        assertThat(rows(table)).containsExactly("1|2");
    }

    @Test
    void filesMayHaveFewerOrMoreFieldsThanTheTable() throws IOException {
        tables.file("x/a", "1\n").file("x/b", "2\tp\textra\n");

        assertThat(rows(tables.table("x", columns(INT, STRING)))).containsExactly("1|NULL", "2|p");
        assertThat(rows(tables.table("x", columns(INT, STRING), "last-column-takes-rest=true")))
                .containsExactly("1|NULL", "2|p\textra");
    }

    @Test
    void badRowsAreReportedOnceInOrderAndKeptOrDropped() throws IOException {
        TableScan scan =
                TableScan.all(tables.file("x", "1\t2\n\nabc\tdef\n12.7\t\n3\n").table("x", columns(INT, INT)));
        List<String> reported = new ArrayList<>();

        assertThat(rows(
                        scan,
                        100,
                        (problem, row) -> !reported.add(new String(row, StandardCharsets.UTF_8) + " @" + problem)))
                .containsExactly("1|2");
        assertThat(reported)
                .satisfiesExactly(
                        first -> assertThat(first)
                                .startsWith("abc\tdef @")
                                .contains("x, line 3: 'abc' is not an int (column a)"),
                        second -> assertThat(second).contains("line 4: '12.7'"),
                        third ->
                                assertThat(third).contains("line 5: the row has 1 field", "--hive-drop-import-delims"));
        assertThat(rows(scan, 100, (_, _) -> true)).containsExactly("1|2", "NULL|NULL", "12|NULL", "3|NULL");
        assertThatThrownBy(() -> rows(scan, 4, FAIL)).hasMessageContaining("x, byte 5: 'abc'");
    }

    @Test
    void errorsNameTheOptionThatFixesThem() throws IOException {
        Table sqoop = tables.file("import", "1\1null\n").table("import", columns(INT, INT));
        Table commas = tables.file("commas", "a,b\n").table("commas", columns(STRING, STRING));

        assertThatThrownBy(() -> rows(sqoop)).hasMessageContainingAll("MySQL", "--read t.null=null");
        assertThat(rows(tables.table("import", columns(INT, INT), "null=null"))).containsExactly("1|NULL");
        assertThatThrownBy(() -> rows(commas)).hasMessageContaining("t.delimiter=,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "x.csv"})
    void rowsPastTheLimitsAreRefused(String name) throws IOException {
        Table wide = tables.file("wide/" + name, "a,b\n" + ",".repeat(Limits.FIELDS) + "\n")
                .table("wide", columns(STRING, STRING), "delimiter=,");
        Table endless = tables.file("long/" + name, "a\n" + "y".repeat(Limits.LINE_BYTES + 1))
                .table("long", columns(STRING), "delimiter=,");

        assertThatThrownBy(() -> rows(wide)).hasMessageContainingAll("line 2", "limit of 20000 columns");
        assertThatThrownBy(() -> rows(endless)).hasMessageContainingAll("line 2", "limit of 32 MiB");
    }
}
