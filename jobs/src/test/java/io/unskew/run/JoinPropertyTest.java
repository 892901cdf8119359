package io.unskew.run;

import static io.unskew.run.Oracle.pick;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random chains of joins on tiny tables with repeated and null keys, under every strategy, against DuckDB. */
class JoinPropertyTest {
    private static final int CHAINS = Integer.getInteger("chains", 200);

    @Test
    void everyChainGivesDuckDbsRows(@TempDir Path folder) throws Exception {
        try (Oracle oracle = new Oracle(folder)) {
            for (int seed = Integer.getInteger("seed", 0); seed < CHAINS; seed++) {
                check(oracle, seed);
            }
        }
    }

    private static void check(Oracle oracle, int seed) throws Exception {
        Random random = new Random(seed * 7919L);
        List<String> tables = IntStream.range(0, pick(random, 2, 2, 3, 3, 4))
                .mapToObj(i -> "t" + i)
                .toList();
        for (String table : tables) {
            List<List<Object>> rows = new ArrayList<>();
            for (int row = pick(random, 0, 1, 2, 3, 3, 6, 12); row > 0; row--) {
                rows.add(Arrays.asList(
                        pick(random, null, 1, 1, 1, 2, 3), pick(random, null, "a", "a", "b"), random.nextInt(4)));
            }
            oracle.table(table, "k %s, s string, v int".formatted(pick(random, "int", "bigint")), rows);
        }
        List<String> options = Oracle.stress(random, 300);
        List<String> visible = new ArrayList<>(List.of("t0"));
        List<String> types = new ArrayList<>();
        StringBuilder from = new StringBuilder("t0");
        String shape = pick(random, "K", "K", "K", "K", "KS", "S", "mixed");
        for (String table : tables.subList(1, tables.size())) {
            String type = pick(random, "inner", "left", "right", "full", "semi", "anti");
            String on = condition(random, shape, visible, table);
            types.add(type);
            options.addAll(List.of("--on", on));
            from.append(" %s JOIN %s ON %s".formatted(type, table, on));
            if (!type.equals("semi") && !type.equals("anti")) {
                visible.add(table);
            }
        }
        String select = visible.stream()
                .map(table -> "%1$s.k, %1$s.s, %1$s.v".formatted(table))
                .collect(Collectors.joining(", "));
        String where = pick(
                random,
                "true",
                "true",
                "true",
                "t0.v > 0",
                visible.getLast() + ".k IS NULL",
                "coalesce(t0.v, 1) <> coalesce(%s.v, 2)".formatted(visible.getLast()));
        options.addAll(List.of("--type", String.join(",", types), "--select", select, "--where", where));
        options.addAll(List.of("--strategy", pick(random, "shuffle", "shuffle", "shuffle", "map", "auto")));
        if (random.nextBoolean() && !options.contains("off")) {
            options.addAll(List.of("--hot-keys", pick(random, "1, 'a', (1, 'a')", "1, 2, 3, 9", "9, NULL")));
        }
        if (random.nextBoolean()) {
            options.addAll(List.of("-D", "mapreduce.input.fileinputformat.split.maxsize=40"));
        }
        String sql = "SELECT %s FROM %s WHERE %s".formatted(select, from, where).replace("<=>", "IS NOT DISTINCT FROM");
        assertThat(oracle.actual("join", tables, options))
                .as("seed %d: %s %s", seed, sql, options)
                .containsExactlyInAnyOrderElementsOf(oracle.expected(sql));
    }

    private static String condition(Random random, String shape, List<String> visible, String table) {
        String other = visible.get(random.nextInt(visible.size()));
        String keys = switch (shape) {
            case "K" -> "A.k = B.k";
            case "S" -> "B.s = A.s";
            case "KS" -> pick(random, "A.k = B.k AND A.s = B.s", "A.s = B.s AND B.k = A.k");
            default ->
                pick(
                        random,
                        "(A.k <=> B.k)",
                        "A.k = B.v",
                        "A.k + 1 = B.k",
                        "coalesce(A.k, 1) = B.k",
                        "A.k = B.k",
                        "A.v < B.v",
                        "A.k = B.k AND (A.s <=> B.s)");
        };
        String further = pick(random, "", "", "", " AND C.v < B.v", " AND C.v > 1", " AND B.v > 1");
        return (keys + further)
                .replace("A.", other + ".")
                .replace("B.", table + ".")
                .replace("C.", visible.get(random.nextInt(visible.size())) + ".");
    }
}
