package io.unskew.table;

import static io.unskew.data.Type.INT;
import static io.unskew.data.Type.STRING;
import static io.unskew.table.TableFixture.CONF;
import static io.unskew.table.TableFixture.FAIL;
import static io.unskew.table.TableFixture.columns;
import static io.unskew.table.TableFixture.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.UsageException;
import io.unskew.table.text.Inference;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableDiscoveryTest {
    private TableFixture tables;

    @BeforeEach
    void createFolder(@TempDir java.nio.file.Path folder) {
        tables = new TableFixture(folder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            1 -20 0; bigint
            1 12345678901234567890; decimal(38,0)
            9.50 -0.25; decimal(18,2)
            9.5 10.25 1.0E10; double
            10 9.5 -100.25 0 0.5; decimal(18,2)
            10 9.50; string
            2026-01-31 1900-01-01; date
            true false; boolean
            7 007; string
            1 +1; string
            1 1e3; string
            0 -0; string
            1.1 1.10; string
            .5; string
            2026-1-5; string
            2026-02-30; string
            true TRUE; string
            """)
    void anInferredTypeNeverChangesAValue(String values, String type) throws IOException {
        Table table = tables.file("x", values.replace(' ', '\n')).inferred("x");

        assertThat(table.schema()).hasToString("_c0 " + type);
        assertThat(String.join(" ", rows(table))).isEqualTo(values);
    }

    @Test
    void aSmallTableIsReadWholeAndALateMisfitInALargeOneNamesTheSchemaOption() throws IOException {
        String lines = "123456789012345\n";
        Table small = tables.file("small", lines.repeat(50_000) + "007\n").inferred("small");
        Table large = tables.file("large", lines.repeat((int) Inference.WHOLE_BYTES / lines.length()) + "007\n")
                .inferred("large");
        DataFile file = TableFiles.list(CONF, TableScan.all(large), _ -> {}).getFirst();

        assertThat(small.columns().types()).containsExactly(STRING);
        assertThatThrownBy(() -> new TableReader(CONF, TableScan.all(large), FAIL)
                        .read(new FileSlice(file, file.length() - 99, 99), Sink.of(_ -> {})))
                .hasMessageContainingAll("'007' is not a bigint", "--schema");
    }

    @Test
    void textIsSplitAtControlAIfItsFirstRowHasOneAndElseAtTabs() throws IOException {
        tables.file("x/a", "1\1p\tq\n").file("x/b", "2\tr\n");

        assertThat(tables.inferred("x/a").storage().option(Storage.DELIMITER)).contains("\1");
        assertThat(tables.inferred("x/b").storage().option(Storage.DELIMITER)).contains("\t");
        assertThat(rows(tables.inferred("x"))).containsExactly("1|p\tq", "2|r");
    }

    @Test
    void textThatStartsLikeABinaryFormatIsText() throws IOException {
        for (String start : List.of("ORCID", "SEQ", "PAR1", "Obj", "RCF")) {
            assertThat(rows(tables.file("x", start + "\1v\n").inferred("x"))).containsExactly(start + "|v");
        }
    }

    @Test
    void partitionFoldersAreTypedAndListBucketsAreNotPartitions() throws IOException {
        tables.file("x/ds=2026-01-02/hr=09/key=5/f", "5\n")
                .file("x/ds=2026-01-02/hr=09/HIVE_DEFAULT_LIST_BUCKETING_DIR_NAME/f", "6\n")
                .file("x/ds=__HIVE_DEFAULT_PARTITION__/hr=10/f", "7\n");
        Table table = tables.inferred("x");

        assertThat(table.schema()).hasToString("_c0 bigint, ds date, hr string");
        assertThat(rows(table)).containsExactly("6|2026-01-02|09", "5|2026-01-02|09", "7|NULL|10");
    }

    @Test
    void aDeclaredColumnComesFromItsFolderOnlyIfTheFilesLackIt() throws IOException {
        tables.file("bare/b=09/f", "1\n").file("full/b=09/f", "1\t9\n");

        assertThat(tables.table("bare", columns(INT, INT)).partitionColumns()).hasToString("b int");
        assertThat(tables.table("full", columns(INT, INT)).partitionColumns()).isEqualTo(Schema.EMPTY);
        assertThat(rows(tables.table("bare", columns(INT, INT)))).containsExactly("1|9");
    }

    @Test
    void aTableThatMixesFormatsIsRefused() throws IOException {
        tables.file("x/a", "1\n")
                .file("x/b", "1\n")
                .file("x/c", "PAR1\25\0")
                .file("y/a.csv", "k\n1\n")
                .file("y/b", "1\n");

        assertThatThrownBy(() -> tables.inferred("x")).hasMessageContainingAll("cannot mix", "x/c is parquet");
        assertThatThrownBy(() -> rows(tables.table("x", columns(INT))))
                .hasMessageContaining("x/c is in PARQUET format");
        assertThatThrownBy(() -> tables.table("y", columns(INT))).hasMessageContaining("cannot mix");
    }

    @Test
    void missingAndEmptyInputsAreNamed() throws IOException {
        tables.file("x/empty", "");

        assertThatThrownBy(() -> tables.inferred("nowhere/y")).hasMessageContaining("nowhere/y: no such file");
        assertThatThrownBy(() -> tables.inferred("x/*.csv")).hasMessageContaining("no file matches");
        assertThatThrownBy(() -> tables.inferred("x")).hasMessageContainingAll("is empty", "--schema");
        assertThat(rows(tables.table("x", columns(INT)))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"delimeter=,", "delimiter=", "header=many", "charset=Klingon", "format=xml", "escape=ab"})
    void aWrongOptionIsAUsageError(String option) throws IOException {
        tables.file("x", "1\n");

        assertThatThrownBy(() -> tables.inferred("x", option)).isInstanceOf(UsageException.class);
    }
}
