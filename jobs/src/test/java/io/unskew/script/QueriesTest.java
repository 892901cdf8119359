package io.unskew.script;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each query of queries.sql on small random tables with repeated and null values, here and in DuckDB. */
class QueriesTest {
    private static Oracle oracle;

    @BeforeAll
    static void createTables(@TempDir Path folder) throws IOException, SQLException {
        oracle = new Oracle(folder);
        Random random = new Random(Long.getLong("seed", 3));
        IntFunction<String> number = bound -> random.nextInt(7) == 0 ? "\\N" : String.valueOf(random.nextInt(bound));
        Supplier<String> row = () -> number.apply(9) + "|" + number.apply(6) + "|" + "abcd".charAt(random.nextInt(4));
        oracle.table("a", "k int, v int, s string", Stream.generate(row).limit(40));
        oracle.table("b", "k bigint, v int, s string", Stream.generate(row).limit(12));
        oracle.table("e", "k int, v int, s string", Stream.empty());
    }

    @AfterAll
    static void close() throws SQLException {
        oracle.close();
    }

    static Stream<String> queries() throws IOException {
        try (InputStream in = QueriesTest.class.getResourceAsStream("queries.sql")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines().filter(line -> !line.isBlank() && !line.startsWith("--")).toList().stream();
        }
    }

    @ParameterizedTest
    @MethodSource("queries")
    void givesTheRowsThatDuckDbGives(String line) throws SQLException {
        String[] forms = line.split(" -- DuckDB: ", -1);
        oracle.assertSame(forms[0], forms[forms.length - 1], "--strategy", System.getProperty("strategy", "auto"));
    }
}
