package io.unskew.table.csv;

import static io.unskew.data.Type.BIGINT;
import static io.unskew.data.Type.INT;
import static io.unskew.data.Type.STRING;
import static io.unskew.data.Type.decimal;
import static io.unskew.table.TableFixture.batch;
import static io.unskew.table.TableFixture.columns;
import static io.unskew.table.TableFixture.local;
import static io.unskew.table.TableFixture.onlyFile;
import static io.unskew.table.TableFixture.rows;
import static io.unskew.table.TableFixture.show;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Batch;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableFixture;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFormatTest {
    private TableFixture tables;

    @BeforeEach
    void createFolder(@TempDir java.nio.file.Path folder) {
        tables = new TableFixture(folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,city\n1,Oslo\n2,Lima",
                "\uFEFFid;city\r\n1;Oslo\r\n\r\n2;Lima\r\n;\r\n;\r\n",
                "id\tcity\r1\tOslo\r2\tLima\r",
                "\"id\",\"city\"\n\"1\",\"Oslo\"\n  \n\"2\",\"Lima\"\n",
                "sep=|\nid|city\n1|Oslo\n2|Lima\n",
                "Offices\nid,city\n1,Oslo\n2,Lima\n",
                "Our offices,\n,\nid,city\n1,Oslo\n2,Lima\n",
                "Offices, March 2026\n\nid;city\n1;Oslo\n2;Lima\n",
                "# Exported: today\n# Source: a, b\nid,city\n1,Oslo\n2,Lima\n",
                "\n\n id ,city\n1,Oslo\n2,Lima\n",
                "id, city\n1, Oslo\n2, \"Lima\"\n",
                "id,city,\n1,Oslo,\n2,Lima,\n"
            })
    void aFileAsPeopleSaveItReadsLikeACleanOne(String text) throws IOException {
        Table table = tables.file("x.CSV", text).inferred("x.CSV");

        assertThat(table.schema()).hasToString("id bigint, city string");
        assertThat(rows(table)).containsExactly("1|Oslo", "2|Lima");
    }

    @Test
    void aRowOfDataIsNotTakenForTheHeader() throws IOException {
        assertThat(rows(tables.file("a.csv", "tags\nx|y\nz;w\n").inferred("a.csv")))
                .containsExactly("x|y", "z;w");
        assertThat(rows(tables.file("b.csv", "name,\nAnn,x\nBo,y\n").inferred("b.csv")))
                .containsExactly("Ann|x", "Bo|y");
        assertThat(rows(tables.file("c.csv", "price;tax\n1,5;2,5\n").inferred("c.csv")))
                .containsExactly("1,5|2,5");
        assertThat(rows(tables.file("d.csv", "first name,,\nAnn,x,y\nBo,x,z\n").inferred("d.csv", "header=1")))
                .hasSize(2);
    }

    @Test
    void aSpaceAfterTheSeparatorMayBeLeftOutAndNeverSplitsAQuotedField() throws IOException {
        tables.file("x.csv", "n, name, city\n1,\"Diaz, Eva\", Oslo\n2, \"Lee, Ann\",Lima\n");

        assertThat(rows(tables.inferred("x.csv"))).containsExactly("1|Diaz, Eva|Oslo", "2|Lee, Ann|Lima");
        assertThat(rows(tables.file("y.csv", "n,name\n1, Eva \n").inferred("y.csv")))
                .containsExactly("1| Eva ");
        assertThat(rows(tables.file("z.csv", "Price, net;Tax\n1,5;2\n").inferred("z.csv")))
                .containsExactly("1,5|2");
    }

    @Test
    void blankAndRepeatedNamesBecomeDistinct() throws IOException {
        assertThat(tables.file("x.csv", ",k,K,k_2\n1,2,3,4\n")
                        .inferred("x.csv")
                        .schema()
                        .names())
                .containsExactly("_c0", "k", "K_3", "k_2");
    }

    @Test
    void aMissingNumberIsNullWhereEveryFieldIsQuoted() throws IOException {
        Table table = tables.file("q.csv", "'name','n'\n'a','10'\n'b',''\n'','9'\n".replace('\'', '"'))
                .inferred("q.csv");
        assertThat(table.columns().types()).containsExactly(Type.STRING, Type.BIGINT);
        assertThat(rows(table)).containsExactly("a|10", "b|NULL", "|9");
    }

    @Test
    void anEmptyStringThatInferenceDidNotSeeMisfitsANumber() throws IOException {
        Table table = tables.file("late.csv", "a,b\n1,2\n").inferred("late.csv");
        tables.file("late.csv", "a,b\n1,2\n3,\"\"\n");
        assertThatThrownBy(() -> rows(table)).hasMessageContaining("line 3").hasMessageContaining("--schema");
    }

    @Test
    void aFileThatQuotesEveryFieldLeavesAnotherFilesEmptyStringsAlone() throws IOException {
        tables.file("t/1.csv", "\"a\",\"b\"\n\"1\",\"2\"\n").file("t/2.csv", "a,b\n3,\"\"\n");
        assertThat(rows(tables.inferred("t"))).containsExactly("1|2", "3|");
    }

    @Test
    void onlyAnUnquotedEmptyFieldIsNull() throws IOException {
        assertThat(rows(tables.file("n.csv", "a,b\n1,2\n,\"\"\n").inferred("n.csv")))
                .containsExactly("1|2", "NULL|");
        assertThat(rows(tables.file("x.csv", "a,b,c\n,\"\",\\N\n").inferred("x.csv")))
                .containsExactly("NULL||\\N");
        assertThat(rows(tables.file("x.tsv", "a\tb\n\\N\t\"\\N\"\n").inferred("x.tsv")))
                .containsExactly("NULL|\\N");
    }

    @Test
    void filesOfOneTableAreMatchedByTheirHeaders() throws IOException {
        tables.file("x/1.csv", "a,b\n1,p\n")
                .file("x/2.csv", "B;a;c\nq;2;z\n")
                .file("x/3.csv", "a,b\n")
                .file("x/4.csv", "\n");

        assertThat(rows(tables.inferred("x"))).containsExactly("1|p|NULL", "2|q|z");
        assertThat(rows(tables.table("x", columns(INT, STRING)))).containsExactly("1|p", "2|q");
    }

    @Test
    void aDeclaredFileWhoseFirstRowIsDataAsksWhetherItHasAHeader() throws IOException {
        Table table = tables.file("x.csv", "1,p\n2,q\n").table("x.csv", columns(INT, STRING));

        assertThatThrownBy(() -> rows(table)).hasMessageContaining("t.header=false");
        assertThat(rows(tables.table("x.csv", columns(INT, STRING), "header=false")))
                .containsExactly("1|p", "2|q");
    }

    @Test
    void aFileWithNoQuotedLineBreakIsCutOnRequest() throws IOException {
        tables.file("x.csv", "A long title\n\nn,v\r\n1,\"p,q\"\r\n2,r\r\n");
        Table table = tables.inferred("x.csv", "multiline=false");

        for (int size = 1; size < 40; size++) {
            assertThat(rows(table, size)).as("slices of %d", size).containsExactly("1|p,q", "2|r");
        }
    }

    @Test
    void faultsNameTheirLineAndTheWayOut() throws IOException {
        Table ragged =
                tables.file("ragged.csv", "a,b\n\"1\n\",2\n\"x\"\"\",y,z\n").inferred("ragged.csv");
        List<String> rejected = new ArrayList<>();
        rows(TableScan.all(ragged), 100, (_, row) -> rejected.add(new String(row, StandardCharsets.UTF_8)));
        tables.file("cut.csv", "a,b\n1,\"open")
                .file("latin.csv", "café,b\n1,2\n".getBytes(StandardCharsets.ISO_8859_1));

        assertThatThrownBy(() -> rows(ragged)).hasMessageContaining("ragged.csv, line 4: the row has 3 fields");
        assertThat(rejected).containsExactly("\"x\"\"\",y,z");
        assertThatThrownBy(() -> tables.inferred("cut.csv")).hasMessageContainingAll("cut.csv, line 2", "never closed");
        assertThat(rows(tables.inferred("cut.csv", "quote="))).containsExactly("1|\"open");
        assertThatThrownBy(() -> tables.inferred("latin.csv")).hasMessageContaining(".charset");
        assertThat(tables.inferred("latin.csv", "charset=latin1").schema().names())
                .containsExactly("café", "b");
    }

    @Test
    void openCsvEscapesAreReadAndWritten() throws IOException {
        Table table = tables.file("x.csv", "\"say \\\"hi\\\"\",\"c:\\\\d\"\n")
                .table("x.csv", columns(STRING, STRING), "header=0", "escape=\\");
        String row = "say \"hi\"|c:\\d";

        assertThat(rows(table)).containsExactly(row);
        assertThat(rows(tables.write(table.columns(), table.storage(), batch(table.columns(), row, "\\|\\\""))))
                .containsExactly(row, "\\|\\\"");
    }

    @Test
    void duckDbReadsWhatWeWriteAndWeReadWhatItWrites() throws IOException, SQLException {
        Random random = new Random(4);
        List<String> pieces = List.of(",", "\"", "\n", "\r\n", " ", "a longer word", "é", "\\N", "\t", "=");
        Schema schema = columns(BIGINT, STRING, decimal(30, 4));
        Batch batch = Values.batch(
                schema.types(),
                IntStream.range(0, 9000)
                        .mapToObj(row -> Arrays.<Object>asList(
                                row % 7 == 0 ? null : random.nextLong(),
                                row % 5 == 0
                                        ? null
                                        : random.ints(random.nextInt(5), 0, pieces.size())
                                                .mapToObj(pieces::get)
                                                .collect(Collectors.joining()),
                                row % 3 == 0 ? null : BigDecimal.valueOf(random.nextLong(), 4)))
                        .toList());
        Table ours = tables.write(
                schema, Storage.of(FormatKind.CSV).with(Storage.HEADER, "1").with(Storage.COMPRESSION, "zstd"), batch);
        List<String> seen = new ArrayList<>();

        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            sql.execute("""
                    CREATE TABLE t AS FROM read_csv('%s', header = true, auto_detect = false, allow_quoted_nulls = false,
                        columns = {a: 'BIGINT', b: 'VARCHAR', c: 'DECIMAL(30,4)'})""".formatted(onlyFile(ours)));
            try (ResultSet rows = sql.executeQuery(
                    "SELECT concat_ws('|', ifnull(a::text, 'NULL'), ifnull(b, 'NULL'), ifnull(c::text, 'NULL')) FROM t")) {
                while (rows.next()) {
                    seen.add(rows.getString(1));
                }
            }
            sql.execute("COPY t TO '%s' (DELIMITER ';')".formatted(local(tables.path("theirs.csv.gz"))));
        }

        assertThat(seen).isEqualTo(show(schema, batch));
        assertThat(rows(tables.table("theirs.csv.gz", schema, "header=1"))).isEqualTo(seen);
    }
}
