package io.unskew.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptTest {
    private static final String DAYS = """
            CREATE TABLE t (k int, v string) PARTITIONED BY (ds string, hr int);
            INSERT INTO t PARTITION (ds, hr) VALUES (1, 'a', 'd1', 1), (2, 'b', 'd1', 2), (3, 'c', 'd2', 1), (4, 'd', NULL, 1);
            """;

    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void openShell() {
        shell = new Shell(folder);
    }

    @Test
    void aMistakeOnAnyLineStopsTheScriptBeforeItChangesAnything() {
        shell.rows("CREATE TABLE kept AS SELECT 1 AS n");

        assertThat(
                        shell.refusal(
                                "DROP TABLE kept;\nCREATE TABLE fresh AS SELECT 2 AS n;\nINSERT INTO fresh SELECT n, n FROM fresh"))
                .contains("line 3", "takes 1 column");
        assertThat(shell.refusal("DROP TABLE kept;\nLOAD DATA LOCAL INPATH '${dir}/none' INTO TABLE kept"))
                .contains("line 2");
        assertThat(shell.rows("SHOW TABLES; SELECT n FROM kept")).containsExactly("kept", "n", "1");
    }

    @Test
    void overwriteReplacesOnlyThePartitionsWritten() {
        assertThat(shell.rows(DAYS + """
                INSERT OVERWRITE TABLE t PARTITION (ds = 'd1', hr) SELECT k * 10, v, hr FROM t WHERE k = 1;
                INSERT OVERWRITE TABLE t PARTITION (ds = 'd2', hr = 1) IF NOT EXISTS SELECT 0, 'lost';
                INSERT INTO t PARTITION (hr = 01, ds = 'd2') (v) VALUES ('only v');
                SELECT * FROM t
                """))
                .containsExactlyInAnyOrder("10|a|d1|1", "2|b|d1|2", "3|c|d2|1", "\\N|only v|d2|1", "4|d|\\N|1");
    }

    @Test
    void partitionsAreAddedShownAndDroppedByComparison() {
        assertThat(shell.rows(DAYS + """
                ALTER TABLE t ADD PARTITION (ds = 'd3/x', hr = 0);
                ALTER TABLE t DROP PARTITION (ds < 'd2', hr > 1), PARTITION (ds = '__HIVE_DEFAULT_PARTITION__');
                SHOW PARTITIONS t;
                SELECT k FROM t WHERE ds = latest(ds)
                """)).containsExactly("ds=d1/hr=1", "ds=d2/hr=1", "ds=d3%2Fx/hr=0", "k", "3");
    }

    @Test
    void severalInsertsShareOneRunAndMayNotOverwriteEachOther() {
        assertThat(shell.rows(DAYS + """
                FROM t INSERT OVERWRITE TABLE t PARTITION (ds = 'x', hr = 1) SELECT count(*), 'all'
                       INSERT OVERWRITE TABLE t PARTITION (ds = 'x', hr = 2) SELECT max(k), 'top' WHERE ds = 'd1';
                SELECT k, v FROM t WHERE ds = 'x' ORDER BY hr
                """)).containsExactly("4|all", "2|top");
        assertThat(shell.refusal("FROM t INSERT OVERWRITE TABLE t SELECT * INSERT INTO t SELECT *"))
                .contains("overwrite each other");
    }

    @Test
    void dynamicOverwritesThatMeetInAPartitionBothKeepTheirRows() {
        assertThat(shell.rows(DAYS + """
                FROM t INSERT OVERWRITE TABLE t PARTITION (ds = 'd2', hr) SELECT 7, v, hr WHERE k = 1
                       INSERT OVERWRITE TABLE t PARTITION (ds, hr) SELECT 8, v, ds, hr WHERE k = 3;
                SELECT k, v FROM t WHERE ds = 'd2' ORDER BY k
                """)).containsExactly("7|a", "8|c");
    }

    @Test
    void loadCopiesALocalFileAndMovesAnyOther() throws IOException {
        Path local = shell.write("in/one.txt", "1\n");
        Path moved = shell.write("drop/two.txt", "2\n");
        shell.write("drop/_SUCCESS", "");

        assertThat(shell.rows("""
                CREATE TABLE t (k int);
                LOAD DATA LOCAL INPATH '${dir}/in/*.txt' INTO TABLE t;
                LOAD DATA LOCAL INPATH '${dir}/in/one.txt' INTO TABLE t;
                LOAD DATA INPATH '${dir}/drop' INTO TABLE t;
                SELECT k FROM t ORDER BY k
                """)).containsExactly("1", "1", "2");
        assertThat(local).exists();
        assertThat(moved).doesNotExist();
    }

    @Test
    void loadRefusesAFileOfAnotherFormatAndKeepsTheOldRows() throws IOException {
        shell.write("one.txt", "1\n");
        shell.rows("CREATE TABLE t STORED AS PARQUET AS SELECT 7 AS k");

        assertThat(shell.refusal("LOAD DATA INPATH '${dir}/one.txt' OVERWRITE INTO TABLE t"))
                .contains("stored as PARQUET");
        assertThat(shell.rows("SELECT k FROM t")).containsExactly("7");
    }

    @Test
    void dropKeepsTheFilesOfAnExternalTable() throws IOException {
        Path file = shell.write("outside/f", "1\n");

        shell.rows("CREATE EXTERNAL TABLE t (k int) LOCATION '${dir}/outside'; DROP TABLE t; DROP TABLE t");

        assertThat(file).hasContent("1");
    }

    @Test
    void aDirectoryIsWrittenInTheGivenFormat() throws IOException {
        shell.rows(
                "INSERT OVERWRITE LOCAL DIRECTORY '${dir}/out' ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' SELECT 1, NULL, 'x'");

        assertThat(parts("out"))
                .singleElement()
                .satisfies(file -> assertThat(file).hasContent("1,\\N,x"));
    }

    @Test
    void aSkewedTableGetsAFolderForEachListedValue() {
        shell.rows("CREATE TABLE t (k int) SKEWED BY (k) ON (1) STORED AS DIRECTORIES; INSERT INTO t VALUES (1), (2)");

        assertThat(folder.resolve("warehouse/t/k=1")).isDirectory();
        assertThat(shell.rows("ALTER TABLE t NOT SKEWED; SELECT sum(k) FROM t")).containsExactly("3");
    }

    @Test
    void concatenateMergesATablesFiles() throws IOException {
        shell.rows(
                "CREATE TABLE t (k int); INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); ALTER TABLE t CONCATENATE");

        assertThat(parts("warehouse/t")).hasSize(1);
        assertThat(shell.rows("SELECT sum(k) FROM t")).containsExactly("3");
    }

    @Test
    void settingsSteerTheJobsAndOtherHiveKeysGetOneNote() throws IOException {
        shell.write("n/f", IntStream.range(0, 300).mapToObj(n -> n + "\n").collect(Collectors.joining()));

        Shell.Result result = shell.run("""
                SET mapred.reduce.tasks=3; SET hive.map.aggr=true; SET hive.exec.parallel = true; SET hive.skewjoin.key=9;
                CREATE EXTERNAL TABLE n (k int) LOCATION '${dir}/n';
                CREATE TABLE t AS SELECT k FROM n CLUSTER BY k
                """);

        assertThat(parts("warehouse/t")).hasSize(3);
        assertThat(result.err().lines().filter(line -> line.contains("hive.")))
                .singleElement()
                .asString()
                .endsWith("hive.map.aggr, hive.exec.parallel");
        assertThat(shell.refusal("SET mapred.reduce.tasks=many")).contains("line 1", "whole number");
    }

    @Test
    void variablesAndSettingsHaveTheirOwnNames() {
        assertThat(shell.rows(
                        "SET x=conf; SET hivevar:y=${x}2; SELECT '${x}', '${hiveconf:x}', '${y}'",
                        "--hivevar",
                        "x=var"))
                .containsExactly("var|conf|var2");
    }

    @Test
    void aViewBindsItsTablesInItsOwnDatabase() {
        assertThat(shell.rows("""
                CREATE DATABASE d; USE d;
                CREATE TABLE t AS SELECT 1 AS k; CREATE VIEW v (n) AS SELECT k + 1 FROM t;
                USE default; CREATE TABLE t AS SELECT 10 AS k;
                SELECT n, k FROM d.v, t
                """)).containsExactly("2|10");
    }

    @Test
    void explainWritesNothing() {
        shell.rows("CREATE TABLE t AS SELECT 1 AS k");

        assertThat(shell.rows("EXPLAIN INSERT OVERWRITE TABLE t SELECT count(*) + 5 FROM t"))
                .isNotEmpty();
        shell.rows("CREATE TABLE u AS SELECT * FROM t; DROP TABLE t; SELECT * FROM u", "--explain");

        assertThat(shell.rows("SHOW TABLES; SELECT k FROM t")).containsExactly("t", "k", "1");
    }

    @Test
    void outputTakesTheRowsOfALoneSelect() {
        Path file = folder.resolve("out.csv");

        shell.rows("SET a=1; SELECT ${a} AS n", "--output", file.toString());

        assertThat(file).content().contains("n", "1");
        assertThat(shell.run(
                                "SELECT 1; SELECT 2",
                                "--output",
                                folder.resolve("two").toString())
                        .status())
                .isEqualTo(2);
    }

    @Test
    void aSubqueryAsAValueMayNotGiveTwoRowsThatAnOuterRowMeets() {
        String rows = "WITH a (k) AS (VALUES (1)), b (k, v) AS (VALUES (1, 5), (2, 6), (2, 7)) ";

        assertThat(shell.rows(rows + "SELECT (SELECT v FROM b WHERE b.k = a.k) FROM a"))
                .containsExactly("5");
        assertThat(shell.refusal(rows + "SELECT (SELECT v FROM b WHERE b.k = a.k + 1) FROM a"))
                .contains("more than one row");
    }

    @Test
    void aCorrelatedStringMeetsANumberByValueInOneGroup() {
        assertThat(shell.rows("""
                WITH a (k) AS (VALUES (7), (8)), b (s) AS (VALUES ('7'), ('007'), ('x'))
                SELECT k, (SELECT count(*) FROM b WHERE s = k), k IN (SELECT s FROM b) FROM a ORDER BY k
                """)).containsExactly("7|2|true", "8|0|false");
    }

    @Test
    void intervalsShiftDatesAsInHive() {
        assertThat(
                        shell.rows(
                                "SELECT DATE '2020-01-31' + INTERVAL '1' MONTH, DATE '2020-03-01' - 1 DAY, INTERVAL 90 MINUTES + TIMESTAMP '2020-01-01 23:00:00'"))
                .containsExactly("2020-02-29|2020-02-29 00:00:00|2020-01-02 00:30:00");
    }

    @Test
    void theDeepestExpressionThatBindsAlsoRuns() throws IOException {
        shell.write("n/f", "1\n");

        assertThat(shell.rows("CREATE EXTERNAL TABLE n (k int) LOCATION '${dir}/n'; SELECT k" + " + k".repeat(195)
                        + " FROM n"))
                .containsExactly("196");
    }

    private List<Path> parts(String name) throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve(name))) {
            return files.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .toList();
        }
    }
}
