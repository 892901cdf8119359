package io.unskew.run;

import static io.unskew.run.Oracle.pick;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random orders, limits and distributions under forced spills, against DuckDB. */
class SortPropertyTest {
    private static final String COLUMNS = "id int, k bigint, s string, w decimal(30,4), f double";

    @Test
    void orderByAndLimitGiveDuckDbsOrder(@TempDir Path folder) throws Exception {
        try (Oracle oracle = new Oracle(folder)) {
            for (int seed = 0; seed < 40; seed++) {
                Random random = new Random(seed * 7919L);
                String order = fill(oracle, random);
                List<String> options = Oracle.stress(random, 3000);
                int limit = pick(random, -1, -1, 0, 1, 25);
                options.addAll(
                        limit < 0 ? List.of("--order-by", order) : List.of("--order-by", order, "--limit", "" + limit));
                String sql = "SELECT * FROM t ORDER BY " + order + (limit < 0 ? "" : " LIMIT " + limit);
                assertThat(oracle.actual("sort", List.of("t"), options))
                        .as("seed %d: %s", seed, options)
                        .isEqualTo(oracle.expected(sql));
            }
        }
    }

    @Test
    void eachKeyIsInOneSortedFileWithItsFirstRows(@TempDir Path folder) throws Exception {
        try (Oracle oracle = new Oracle(folder)) {
            for (int seed = 0; seed < 20; seed++) {
                Random random = new Random(seed * 7919L);
                String order = pick(random, "", "k, ") + fill(oracle, random);
                int limit = pick(random, 1, 3, 1_000_000);
                Path out = folder.resolve("out" + seed);
                List<String> options = Oracle.stress(random, 3000);
                options.addAll(List.of("--distribute-by", "k", "--sort-by", order, "--output", out.toString()));
                options.addAll(limit > 3 ? List.of() : List.of("--limit-per-key", "" + limit));
                oracle.actual("sort", List.of("t"), options);

                List<String> expected = oracle.expected(
                        "SELECT * FROM t QUALIFY row_number() OVER (PARTITION BY k ORDER BY %1$s) <= %2$d ORDER BY %1$s"
                                .formatted(order, limit));
                List<String> all = new ArrayList<>();
                try (Stream<Path> files = Files.list(out)) {
                    for (Path file : files.filter(
                                    each -> each.getFileName().toString().startsWith("part-"))
                            .toList()) {
                        List<String> lines = Files.readAllLines(file);
                        Set<String> keys =
                                lines.stream().map(SortPropertyTest::key).collect(Collectors.toSet());
                        assertThat(lines)
                                .as("seed %d: %s", seed, options)
                                .isEqualTo(expected.stream()
                                        .filter(line -> keys.contains(key(line)))
                                        .toList());
                        all.addAll(lines);
                    }
                }
                assertThat(all).as("seed %d: %s", seed, options).hasSameSizeAs(expected);
            }
        }
    }

    private static String key(String line) {
        return line.split("\t", -1)[1];
    }

    /** Makes the table, and returns an order that has no ties. */
    private static String fill(Oracle oracle, Random random) throws Exception {
        List<List<Object>> rows = new ArrayList<>();
        for (int id = pick(random, 0, 2, 40, 600); id > 0; id--) {
            rows.add(Arrays.asList(
                    id,
                    pick(random, null, 5L, 5L, random.nextLong() >> random.nextInt(64)),
                    pick(
                            random,
                            null,
                            "",
                            "é",
                            "a long shared prefix " + random.nextInt(30),
                            "b".repeat(random.nextInt(20))),
                    pick(
                            random,
                            null,
                            BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), 4)
                                    .multiply(BigDecimal.valueOf(1000))),
                    pick(random, null, Double.NaN, Double.NEGATIVE_INFINITY, random.nextInt(-9, 9) / 4.0)));
        }
        oracle.table("t", COLUMNS, rows);
        return Stream.generate(() -> pick(random, "k", "s", "w", "f", "id % 7")
                        + pick(random, "", " DESC")
                        + pick(random, "", "", " NULLS FIRST", " NULLS LAST"))
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining(", ", "", ", id"));
    }
}
