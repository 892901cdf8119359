package io.unskew.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The same tables in DuckDB and in Unskew's warehouse, and a check that a query gives the same rows in both. */
final class Oracle implements AutoCloseable {
    private final Shell shell;
    private final Connection duck;

    Oracle(Path folder) throws SQLException {
        shell = new Shell(folder);
        duck = DriverManager.getConnection("jdbc:duckdb:");
        execute("SET default_null_order = 'nulls_last_on_asc_first_on_desc'; SET threads = 1");
    }

    /** @param lines with | between fields and \N for null */
    void table(String name, String columns, Stream<String> lines) throws IOException, SQLException {
        Path file = shell.write(name + "/rows", lines.map(line -> line + "\n").collect(Collectors.joining()));
        shell.rows("CREATE EXTERNAL TABLE %s (%s) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION '${dir}/%1$s'"
                .formatted(name, columns));
        execute("CREATE TABLE %s (%s)".formatted(name, columns));
        if (Files.size(file) > 0) {
            execute("COPY %s FROM '%s' (DELIMITER '|', NULLSTR '\\N', QUOTE '', HEADER false, AUTO_DETECT false)"
                    .formatted(name, file));
        }
    }

    /** Returns how many rows there were. Their order counts if the query ends in ORDER BY. */
    int assertSame(String script, String duckScript, String... options) throws SQLException {
        List<List<Object>> actual = comparable(shell.rows(script, options), script);
        List<List<Object>> expected = comparable(rows(duckScript), script);
        assertThat(actual)
                .as(script)
                .usingRecursiveComparison()
                .withEqualsForType((a, b) -> Math.abs(a - b) <= 1e-6 + 1e-9 * Math.abs(b), Double.class)
                .isEqualTo(expected);
        return expected.size();
    }

    private static List<List<Object>> comparable(List<String> rows, String script) {
        List<List<Object>> values = rows.stream()
                .map(row -> Stream.of(row.split("\\|", -1))
                        .<Object>map(cell ->
                                cell.matches("-?\\d+(\\.\\d+)?(E-?\\d+)?") ? (Object) Double.valueOf(cell) : cell)
                        .toList())
                .toList();
        return script.lastIndexOf("ORDER BY") > script.lastIndexOf(')')
                ? values
                : values.stream().sorted(Comparator.comparing(Object::toString)).toList();
    }

    private List<String> rows(String script) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = duck.createStatement();
                ResultSet result = statement.executeQuery(script)) {
            while (result.next()) {
                List<String> cells = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    cells.add(Objects.requireNonNullElse(result.getString(column), "\\N"));
                }
                rows.add(String.join("|", cells));
            }
        }
        return rows;
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = duck.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        duck.close();
    }
}
