package io.unskew.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a command says and leaves behind, beyond its rows. */
class UnskewTest {
    private static final String SAMPLE_JOIN =
            "join ../testdata/orders.csv ../testdata/customers.csv --using customer_id";
    private static final String ESCAPE = "\033";

    private final ByteArrayOutputStream said = new ByteArrayOutputStream();
    private final PrintStream err = new PrintStream(said, true, StandardCharsets.UTF_8);

    @TempDir
    Path folder;

    private Terminal terminal;

    @BeforeEach
    void writeInput() throws IOException {
        terminal = new Terminal(folder);
        terminal.write("t.csv", "n,s", "1,=a", "2," + ESCAPE + "[2J\u009b");
    }

    private static OutputStream failingWith(String message) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw new IOException(message);
            }
        };
    }

    @Test
    void theSampleTablesJoinAsInDuckDb() throws Exception {
        List<String> expected = new ArrayList<>();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                ResultSet rows = duck.createStatement().executeQuery("""
                        SELECT concat_ws('|', city, count(*), sum(amount::DECIMAL(9, 2)))
                        FROM read_csv('../testdata/orders.csv', all_varchar = true) o
                        JOIN read_csv('../testdata/customers.csv') c ON try_cast(o.customer_id AS BIGINT) = c.customer_id
                        GROUP BY city""")) {
            while (rows.next()) {
                expected.add(rows.getString(1));
            }
        }

        assertThat(terminal.run(SAMPLE_JOIN + " --by city --select 'city, count(*), sum(amount)'")
                        .rows())
                .hasSize(7)
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void theSummaryAndTheReportShowHotKeysAndEachReducersRows() throws IOException {
        Terminal.Result result =
                terminal.run(SAMPLE_JOIN + " --strategy shuffle --reducers 8 --output @/out --report @/new/r.json");

        assertThat(result.rows()).isEmpty();
        assertThat(result.err())
                .contains("8 reducers, the busiest got", "hot keys: 42 (", "rows written to " + folder + "/out");
        JsonNode report =
                new ObjectMapper().readTree(folder.resolve("new/r.json").toFile());
        assertThat(report.at("/jobs/0/name").asText()).isNotEmpty();
        assertThat(report.at("/jobs/0/reducerRows")).hasSize(8).allMatch(rows -> rows.asLong() > 0);
        assertThat(report.at("/outputs/0/rows").asLong())
                .isEqualTo(result.outcome().rows())
                .isEqualTo(terminal.run("copy @/out").rows().size());
        assertThat(result.outcome().outputs()).containsExactly("file:" + folder + "/out");
    }

    @Test
    void explainGivesReasonsAndHotKeysAndWritesNothing() throws IOException {
        Terminal.Result result = terminal.run(SAMPLE_JOIN
                + " --strategy shuffle --reducers 8 --where 'amount > 5' --select city --output @/out --explain");

        assertThat(result.out())
                .contains("Job 1 of 1", "hot key  42", "why: ", "filter pushed down: ", "2 of 4 columns");
        assertThat(terminal.files("")).containsExactly("t.csv");
    }

    @Test
    void theSummaryCountsGuardedCellsAndBadRows() {
        assertThat(terminal.run("copy @/t.csv --output @/one.csv").err()).contains("2 rows written", "1 cell guarded");
        assertThat(terminal.run("copy @/t.csv --schema 'n int, s int' --bad-rows skip --output @/out")
                        .err())
                .contains("2 bad rows set aside");
    }

    @Test
    void aPipeGetsExactValuesAndAHeaderEvenWithNoRows() {
        assertThat(terminal.run("copy @/t.csv --where 'n = 2' --select s").out())
                .isEqualTo("s\n" + ESCAPE + "[2J\u009b\n");
        assertThat(terminal.run("copy @/t.csv --where false --select 'n, n + 1'")
                        .out())
                .isEqualTo("n\t_c1\n");
        assertThat(terminal.run("copy @/t.csv --limit 1 --format csv").out()).isEqualTo("n,s\n1,=a\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--format csv", "--schema 'n int, s int'", "--schema 'n int, s int' --verbose"})
    void controlCharactersNeverReachATerminal(String options) {
        new Unskew(said, true, err, false).run(terminal.arguments("copy @/t.csv --where 'n = 2' " + options));

        assertThat(said.toString(StandardCharsets.UTF_8)).isNotEmpty().doesNotContain(ESCAPE, "\u009b");
    }

    @Test
    void aClosedPipeEndsQuietly() {
        assertThat(new Unskew(failingWith("Broken pipe"), err).run(terminal.arguments("copy @/t.csv")))
                .isZero();
        assertThat(said.size()).isZero();
    }

    @Test
    void aFullDiskBehindStandardOutputIsAFailure() {
        Unskew unskew = new Unskew(failingWith("No space left on device"), err);

        assertThat(unskew.run(terminal.arguments("copy @/t.csv"))).isEqualTo(Unskew.FAILED);
        assertThat(unskew.outcome().error()).contains("standard output: No space left on device");
    }

    @Test
    void onlyVerboseShowsAStackTrace() {
        assertThat(terminal.run("copy @/missing").error(Unskew.FAILED)).hasLineCount(1);
        assertThat(terminal.run("copy @/missing --verbose").err()).contains("\tat io.unskew");
    }

    @Test
    void aReportThatCannotBeWrittenStopsTheRunBeforeItWrites() throws IOException {
        terminal.run("copy @/t.csv --output @/out --report @/t.csv/r.json").error(Unskew.FAILED);

        assertThat(terminal.files("out")).isEmpty();
    }

    @Test
    void anOutputFolderWorksAfterItIsMoved() throws IOException {
        terminal.run(
                        "copy @/t.csv --select 'n AS `a b`, 7 AS seven' --format text --write delimiter=1 --write escape=\\ --output @/here")
                .rows();
        Files.move(folder.resolve("here"), folder.resolve("there"));

        assertThat(terminal.run("copy @/there").out()).isEqualTo("a b\tseven\n1\t7\n2\t7\n");
    }

    @Test
    void aMetastoreThatIsDownDoesNotStopACommandOnFiles() throws IOException {
        try (Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String down = " -D hive.metastore.uris=thrift://127.0.0.1:" + notListening.getLocalPort();

            assertThat(terminal.run("copy pom.xml --schema 'line string' --limit 1" + down)
                            .rows())
                    .hasSize(1);
            assertThat(terminal.run("copy shop.sales" + down).error(Unskew.FAILED))
                    .contains("cannot reach the Metastore");
        }
    }

    @Test
    void functionsListsScalarsAndAggregates() {
        assertThat(terminal.run("functions").rows().stream().map(row -> row.substring(0, row.indexOf('|'))))
                .contains("substr", "median");
    }
}
