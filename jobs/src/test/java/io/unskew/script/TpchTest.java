package io.unskew.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 TPC-H queries, with the texts and the data of Trino's generator. */
class TpchTest {
    private static final double SCALE = 0.01;

    private static Oracle oracle;

    @BeforeAll
    static void createTables(@TempDir Path folder) throws IOException, SQLException {
        oracle = new Oracle(folder);
        for (TpchTable<?> table : TpchTable.getTables()) {
            create(table);
        }
    }

    private static <E extends TpchEntity> void create(TpchTable<E> table) throws IOException, SQLException {
        String columns = table.getColumns().stream().map(TpchTest::definition).collect(Collectors.joining(", "));
        Stream<String> lines = StreamSupport.stream(
                        table.createGenerator(SCALE, 1, 1).spliterator(), false)
                .map(TpchEntity::toLine)
                .map(line -> line.substring(0, line.length() - 1));
        oracle.table(table.getTableName(), columns, lines);
    }

    private static String definition(TpchColumn<?> column) {
        return column.getColumnName()
                + switch (column.getType().getBase()) {
                    case IDENTIFIER -> " bigint";
                    case INTEGER -> " int";
                    case DATE -> " date";
                    case DOUBLE -> " decimal(12,2)";
                    case VARCHAR -> " string";
                };
    }

    @AfterAll
    static void close() throws SQLException {
        oracle.close();
    }

    static IntStream numbers() {
        return IntStream.rangeClosed(1, 22);
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void givesTheRowsThatDuckDbGives(int number) throws IOException, SQLException {
        try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            // Query 6 writes its numbers in Trino's own syntax.
            String query = new String(in.readAllBytes(), StandardCharsets.UTF_8).replaceAll("decimal '(.*?)'", "$1");

            assertThat(oracle.assertSame(query, query)).isPositive();
        }
    }
}
