package io.unskew.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.cli.Unskew;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;

/** The same small tables as text files for Unskew and as tables in DuckDB. */
final class Oracle implements AutoCloseable {
    private final Path folder;
    private final Connection duck;
    private final Map<String, String> schemas = new LinkedHashMap<>();

    Oracle(Path folder) throws SQLException {
        this.folder = folder;
        duck = DriverManager.getConnection("jdbc:duckdb:");
        execute("SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
    }

    /** Writes the rows into two files, so that a table has several mappers when splits are small. */
    void table(String name, String columns, List<List<Object>> rows) throws IOException, SQLException {
        Path table = Files.createDirectories(folder.resolve(name));
        List<String> lines = rows.stream()
                .map(row -> row.stream()
                        .map(value -> Objects.toString(value, "\\N"))
                        .collect(Collectors.joining("\t")))
                .toList();
        Files.write(table.resolve("a"), lines.subList(0, lines.size() / 2));
        Files.write(table.resolve("b"), lines.subList(lines.size() / 2, lines.size()));
        schemas.put(name, columns);
        execute("CREATE OR REPLACE TABLE %s (%s)".formatted(name, columns));
        if (!rows.isEmpty()) {
            execute("INSERT INTO %s VALUES %s"
                    .formatted(
                            name,
                            rows.stream()
                                    .map(row -> row.stream()
                                            .map(value -> value == null ? "NULL" : "'" + value + "'")
                                            .collect(Collectors.joining(", ", "(", ")")))
                                    .collect(Collectors.joining(", "))));
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = duck.createStatement()) {
            statement.execute(sql);
        }
    }

    List<String> expected(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = duck.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<String> values = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    values.add(Objects.toString(result.getObject(column), "\\N"));
                }
                rows.add(String.join("\t", values));
            }
        }
        return rows;
    }

    /** Runs a command on the named tables, and returns its rows. */
    List<String> actual(String command, List<String> tables, List<String> options) {
        List<String> words = new ArrayList<>(List.of(command));
        for (String table : tables) {
            words.addAll(List.of(folder.resolve(table).toString(), "--schema", table + "=" + schemas.get(table)));
        }
        words.addAll(options);
        return run(words);
    }

    static List<String> run(List<String> words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status =
                new Unskew(out, new PrintStream(err, true, StandardCharsets.UTF_8)).run(words.toArray(String[]::new));
        assertThat(status)
                .as("%s: %s", words, err.toString(StandardCharsets.UTF_8))
                .isZero();
        return out.toString(StandardCharsets.UTF_8).lines().skip(1).toList();
    }

    /** Options that change how a job runs and never what it gives: reducers, splits and a budget that forces spills. */
    static List<String> stress(Random random, int smallBudget) {
        List<String> options = new ArrayList<>(List.of("--reducers", Integer.toString(1 + random.nextInt(5))));
        if (random.nextInt(3) == 0) {
            options.addAll(List.of("-D", "unskew.task.memory=" + smallBudget));
        }
        if (random.nextInt(6) == 0) {
            options.addAll(List.of("--skew", "off"));
        }
        return options;
    }

    @SafeVarargs
    static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Override
    public void close() throws SQLException {
        duck.close();
    }
}
