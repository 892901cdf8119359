package io.unskew.run;

import static io.unskew.run.Oracle.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random groupings under forced plans and spills, against DuckDB. */
class GroupByPropertyTest {
    private static final String COLUMNS = "k int, s string, n bigint, d decimal(12,2), w decimal(30,4), f double";
    /** Each aggregate as Unskew writes it, and as DuckDB does if that differs. */
    private static final List<String> AGGREGATES = List.of(
            "count(*)",
            "count(n)",
            "sum(n)",
            "sum(d)",
            "sum(w)",
            "sum(f)",
            "min(s)",
            "max(s)",
            "min(n)",
            "max(d)",
            "min(w)",
            "max(f)",
            "min(f)",
            "avg(n)",
            "avg(d)",
            "count(DISTINCT s)",
            "count(DISTINCT n)",
            "count(DISTINCT w)",
            "sum(DISTINCT n)",
            "avg(DISTINCT d)",
            "var_pop(n)",
            "var_samp(f)",
            "stddev_samp(DISTINCT n)",
            "stddev(d)|stddev_pop(d)",
            "median(n)",
            "percentile(n, 0.3)|quantile_cont(n, 0.3)",
            "percentile(DISTINCT n, 0.9)|quantile_cont(DISTINCT n, 0.9)",
            "approx_count_distinct(k)|count(DISTINCT k)",
            "count(DISTINCT k, s)|count(DISTINCT (k, s)) FILTER (k IS NOT NULL AND s IS NOT NULL)");

    @Test
    void everyGroupingGivesDuckDbsRows(@TempDir Path folder) throws Exception {
        try (Oracle oracle = new Oracle(folder)) {
            for (int seed = 0; seed < 80; seed++) {
                check(oracle, new Random(seed * 7919L), seed);
            }
        }
    }

    private static void check(Oracle oracle, Random random, int seed) throws Exception {
        List<List<Object>> rows = new ArrayList<>();
        for (int row = pick(random, 0, 1, 10, 300, 300); row > 0; row--) {
            rows.add(Arrays.asList(
                    pick(random, null, 1, 1, 1, random.nextInt(40)),
                    pick(random, null, "", "é", "x".repeat(random.nextInt(300))),
                    pick(random, null, random.nextLong(-5, 5), random.nextLong(-1000, 1000)),
                    pick(random, null, BigDecimal.valueOf(random.nextInt(-999, 999), 2)),
                    pick(random, null, BigDecimal.valueOf(random.nextLong(), 4).multiply(BigDecimal.valueOf(1000))),
                    pick(random, null, random.nextInt(-40, 40) / 4.0)));
        }
        oracle.table("t", COLUMNS, rows);
        String by = pick(random, "", "k", "k", "s", "k, s", "n % 3", "f", "w");
        List<String> calls = Stream.generate(() -> AGGREGATES.get(random.nextInt(AGGREGATES.size())))
                .limit(1 + random.nextInt(5))
                .toList();
        String keys = by.isEmpty() ? "" : by + ", ";
        List<String> options = Oracle.stress(random, 2000);
        options.addAll(List.of(
                "--strategy",
                pick(random, "auto", "one-phase", "two-phase"),
                "-D",
                "mapreduce.input.fileinputformat.split.maxsize=6000"));
        options.addAll(List.of(
                "--select",
                keys + calls.stream().map(call -> call.replaceAll("\\|.*", "")).collect(Collectors.joining(", "))));
        options.addAll(by.isEmpty() ? List.of() : List.of("--by", by, "--order-by", by));
        String sql = "SELECT %s%s FROM t%s"
                .formatted(
                        keys,
                        calls.stream().map(call -> call.replaceAll(".*\\|", "")).collect(Collectors.joining(", ")),
                        by.isEmpty() ? "" : " GROUP BY %1$s ORDER BY %1$s".formatted(by));

        List<String> actual = oracle.actual("groupby", List.of("t"), options);
        List<String> expected = oracle.expected(sql);
        assertThat(actual).as("seed %d: %s %s", seed, sql, options).hasSameSizeAs(expected);
        for (int row = 0; row < actual.size(); row++) {
            String[] got = actual.get(row).split("\t", -1);
            String[] wanted = expected.get(row).split("\t", -1);
            for (int column = 0; column < wanted.length; column++) {
                int call = column - (wanted.length - calls.size());
                boolean rounded = call >= 0
                        && calls.get(call).matches("(avg|var|std|med|perc).*")
                        && !wanted[column].equals("\\N");
                if (rounded) {
                    assertThat(Double.parseDouble(got[column]))
                            .as("seed %d: %s %s", seed, sql, options)
                            .isCloseTo(Double.parseDouble(wanted[column]), within(1e-6));
                } else {
                    assertThat(got[column])
                            .as("seed %d: %s %s", seed, sql, options)
                            .isEqualTo(wanted[column]);
                }
            }
        }
    }
}
