package io.unskew.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.sql.Syntax;
import io.unskew.table.Table;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileCommandTest {
    @TempDir
    Path folder;

    private Terminal terminal;

    @BeforeEach
    void writeTables() throws IOException {
        terminal = new Terminal(folder);
        write("orders.csv", "id,n", 200, row -> (row < 120 ? "7" : row < 140 ? "N/A" : "" + row) + "," + row);
        write("users.csv", "id,name", 50, row -> (row < 10 ? 7 : 130 + row) + ",user" + row);
        write("cities.csv", "id,city", 50, row -> row + ",city" + row);
    }

    @Test
    void aJoinWarnsOfAnExplosionAndOfMismatchedTypes() {
        assertThat(profile("@/orders.csv @/users.csv --using id"))
                .contains(
                        "many-to-many explosion",
                        "Key 7 alone gives 1,200",
                        "mismatched key types",
                        "10.00% of the rows of orders");
        assertThat(profile("@/users.csv @/cities.csv --using id")).doesNotContain("Warning");
    }

    @Test
    void theNextCommandRunsAsPrinted() throws Exception {
        write("it's $(x) \u001b;.csv", "id,n", 9, row -> row % 2 + ",it's");
        String where = "n = 'it\\'s' AND\n\tn != '`!*'";

        String printed = profile("--key id --where", where, "t=@/it's $(x) \u001b;.csv");

        assertThat(printed).doesNotContain("\u001b");
        List<String> words = throughShell(line(printed, "unskew "));
        assertThat(words)
                .startsWith("unskew", "groupby")
                .endsWith("--output", "counts")
                .contains(where);
        assertThat(terminal.run("", words.subList(1, words.size() - 2).toArray(String[]::new))
                        .rows())
                .containsExactlyInAnyOrder("0|5", "1|4");
    }

    @Test
    void theSkewedByClauseReadsBackAsTheHotKeys() throws IOException {
        List<String> keys = List.of("x'); DROP TABLE t; --", "back\\slash ${env:HOME}", "\u001b[2J\u009b\u202e北京");
        write("odd.csv", "a`b,n", 90, row -> keys.get(row < 32 ? 0 : row < 62 ? 1 : 2) + ",-1");

        String printed = profile("@/odd.csv --key '`a``b`, n'");

        assertThat(printed).doesNotContain("\u001b", "\u009b", "\u202e");
        Table.Skew skew = Syntax.skew(line(printed, "SKEWED BY ").substring("SKEWED BY ".length()));
        assertThat(skew.columns()).containsExactly("a`b", "n");
        assertThat(skew.values())
                .isEqualTo(keys.stream().map(key -> List.of(key, "-1")).toList());
    }

    @Test
    void thereIsNoClauseForAnEvenKeyOrAnExpression() {
        assertThat(profile("@/cities.csv --key id"))
                .contains("No key repeats", "No key of cities is hot")
                .doesNotContain("SKEWED BY (");
        assertThat(profile("@/orders.csv --key 'length(id)'"))
                .contains("takes only data columns")
                .doesNotContain("SKEWED BY (");
    }

    @Test
    void theSavingIsWhatAMergeThenSaves() throws IOException {
        for (int file = 0; file < 12; file++) {
            terminal.write("log/ds=" + (file < 11 ? 1 : 2) + "/f" + file, "1\t" + "x".repeat(97));
        }

        String printed = profile("@/log --target-size 400");

        assertThat(line(printed, "ds=1")).containsPattern(" 11 +1.1 kB +100 bytes +100 bytes +100 bytes +3 files$");
        assertThat(printed).contains("would leave 4 and save 8 files");
        assertThat(terminal.run(line(printed, "unskew ").substring("unskew ".length()))
                        .status())
                .isZero();
        assertThat(terminal.files("log")).hasSize(4);
        assertThat(profile("@/log --target-size 400")).contains("Nothing to merge");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--where false", "--where 'n < 0'", "--where 'n < 0' --exact"})
    void aTableWithNoRowsSaysSo(String options) {
        assertThat(profile("@/orders.csv --key id " + options)).contains("No rows.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            @/orders.csv @/users.csv                             | 2 | two with --on or --using
            @/orders.csv --on 'a = b'                            | 2 | two with --on or --using
            @/orders.csv --exact                                 | 2 | --exact needs --key
            @/orders.csv --key id --top 0                        | 2 | from 1 to 1000
            @/orders.csv @/users.csv --on 'orders.n < users.id'  | 2 | needs an equality
            @/orders.csv --key idd                               | 1 | Did you mean id
            @/orders.csv --key id --where 'n IN (SELECT 1)'      | 1 | no subquery
            """)
    void aWrongCommandGetsAShortError(String arguments, int status, String message) {
        assertThat(terminal.run("profile " + arguments).error(status)).contains(message);
    }

    private String profile(String arguments, String... moreWords) {
        Terminal.Result result = terminal.run("profile " + arguments, moreWords);
        assertThat(result.status()).as(result.err()).isZero();
        return result.out().replaceAll("\n {4}(?!unskew |SKEWED BY )", " ");
    }

    private static String line(String printed, String start) {
        return printed.lines()
                .map(String::strip)
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> throughShell(String line) throws IOException {
        Process shell = new ProcessBuilder("bash", "-c", "printf '%s\\0' " + line)
                .redirectErrorStream(true)
                .start();
        return List.of(new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8).split("\0"));
    }

    private void write(String name, String header, int rows, IntFunction<String> row) throws IOException {
        terminal.write(
                name,
                Stream.concat(Stream.of(header), IntStream.range(0, rows).mapToObj(row))
                        .toArray(String[]::new));
    }
}
