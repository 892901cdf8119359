package io.unskew.profile;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.unskew.cli.Terminal;
import io.unskew.join.JoinType;
import io.unskew.report.Balance;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB writes the tables and counts them; the profile is read from its JSON report. */
class ProfileTest {
    private static final String LOG = "l=@/l --schema 'l=k string, n int'";
    private static final String BOTH = LOG + " r=@/r --schema 'r=k bigint, n int'";

    @TempDir
    Path folder;

    private Connection duck;

    @BeforeEach
    void connect() throws SQLException {
        duck = DriverManager.getConnection("jdbc:duckdb:");
    }

    @AfterEach
    void disconnect() throws SQLException {
        duck.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--exact"})
    void aSmallTableIsCountedExactly(String mode) throws Exception {
        table("l", dirty(3000));

        JsonNode table =
                profile(LOG + " --key k --where 'n > 0' --top 7 " + mode).get("table");

        assertThat(table.at("/basis/exact").asBoolean()).isTrue();
        assertThat(table.at("/basis/rows").asDouble()).isEqualTo(count("count(*) FROM l WHERE n > 0"));
        Map<String, Double> truth = truths("n > 0");
        truth.forEach(
                (name, rows) -> assertThat(range(table.get(name))).as(name).containsOnly(rows));
        assertThat(table.get("hottest")
                        .valueStream()
                        .map(key -> key.at("/rows/value").asDouble()))
                .containsExactlyElementsOf(column("count(*) c FROM l WHERE n > 0 GROUP BY k ORDER BY c DESC LIMIT 7"));
        assertHottestHold(table, "n > 0");
    }

    @ParameterizedTest
    @CsvSource({"n, text", "k, text", "hash(k), text", "k, parquet"})
    void theRangesOfASampleHoldTheTruthInAnyOrderOfRows(String order, String format) throws Exception {
        update("CREATE TABLE l AS FROM (" + dirty(1_500_000) + ") ORDER BY " + order);
        save("l", format);

        JsonNode profile = profile(LOG + " --key k");

        JsonNode table = profile.get("table");
        assertThat(table.at("/basis/exact").asBoolean()).isFalse();
        assertThat(table.at("/basis/rowsSeen").asLong()).isLessThan(500_000);
        truths("true").forEach((name, rows) -> assertHolds(table.get(name), rows));
        assertHottestHold(table, "true");
        JsonNode hottest = table.at("/hottest/0");
        assertThat(hottest.get("sql").asText()).isEqualTo("'7'");
        assertThat(hottest.at("/rows/high").asDouble() / hottest.at("/rows/low").asDouble())
                .isLessThan(1.3);
        assertThat(busiest(profile.at("/loads/plainRows"))).isBetween(55.0, 75.0);
        assertThat(busiest(profile.at("/loads/plannedRows"))).isLessThan(1.15);
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void aJoinsOutputIsWhatDuckDbGives(JoinType type) throws Exception {
        table("l", dirty(2000));
        table(
                "r",
                "SELECT nullif(hash(i) % 40, 13)::bigint k, (i % 3)::int n FROM range(90) t(i) WHERE hash(i) % 40 <> 2");
        String join = "FROM l " + type + " JOIN r ON try_cast(l.k AS bigint) = r.k";

        for (String mode : List.of("", "--exact")) {
            JsonNode matches = profile(BOTH + " --on 'l.k = r.k' --type " + type + " " + mode)
                    .get("matches");

            assertThat(matches.get("outputRows").asDouble()).isEqualTo(count("count(*) " + join));
            assertThat(range(matches.at("/unmatchable/0")))
                    .containsOnly(count("count(*) FROM l WHERE try_cast(k AS bigint) IS NULL"));
            assertThat(matches.get("hottest")).hasSize(10);
            for (JsonNode key : matches.get("hottest")) {
                String either = type.pairs() ? "coalesce(r.k, try_cast(l.k AS bigint))" : "try_cast(l.k AS bigint)";
                assertThat(range(key.get("output")))
                        .containsOnly(count("count(*) " + join + " WHERE " + either + " = "
                                + key.get("sql").asText()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--exact"})
    void filtersOfOneTableAndNullSafeKeysCount(String mode) throws Exception {
        table("l", dirty(2000));
        table("r", dirty(300));
        String tables = LOG + " r=@/r --schema 'r=k string, n int' ";

        JsonNode profile = profile(tables + "--on 'l.k <=> r.k AND l.n = r.n AND r.n < 4' --where 'l.n > 0' " + mode);

        assertThat(profile.get("furtherConditions").asBoolean()).isFalse();
        assertThat(profile.at("/matches/outputRows").asDouble())
                .isEqualTo(
                        count(
                                "count(*) FROM l JOIN r ON l.k IS NOT DISTINCT FROM r.k AND l.n = r.n WHERE r.n < 4 AND l.n > 0"));
        assertThat(profile(tables + "--using k --type left --where 'r.n IS NULL'")
                        .get("furtherConditions")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void thePartnersOfHotKeysAreCountedWhenTheSampleMissesThem() throws Exception {
        table("l", dirty(3000));
        table("r", "SELECT CASE WHEN i % 400000 = 5 THEN 7 ELSE i + 1000 END k, 0 n FROM range(1200000) t(i)");

        JsonNode profile = profile(BOTH + " --on 'l.k = r.k'");

        assertThat(profile.at("/tables/1/basis/exact").asBoolean()).isFalse();
        assertThat(profile.at("/matches/outputRows").isNull()).isTrue();
        JsonNode hottest = profile.at("/matches/hottest/0");
        assertThat(range(hottest.get("right"))).containsOnly(3.0);
        assertThat(range(hottest.get("output")))
                .containsOnly(3 * count("count(*) FROM l WHERE try_cast(k AS bigint) = 7"));
        assertThat(range(profile.at("/matches/hottest/1/right"))).containsOnly(0.0);
    }

    @Test
    void aChanceMeetingInTwoSamplesDoesNotOutrankAHotterKey() throws Exception {
        table("l", "SELECT k::varchar k, 0 n FROM range(300) a(k), range(400) b(i) WHERE i < 400 - k");
        table("r", "SELECT i k, 0 n FROM range(1200000) t(i) ORDER BY hash(i)");

        JsonNode hottest = profile(BOTH + " --using k").at("/matches/hottest");

        assertThat(hottest.findValuesAsText("sql")).containsExactly("0", "1", "2", "3", "4", "5", "6", "7", "8", "9");
    }

    /** Three rows in ten have one key; others are null, blank, words, or numbers of a long tail. */
    private static String dirty(int rows) {
        return """
                SELECT CASE WHEN d < 30 THEN '7' WHEN d < 38 THEN NULL WHEN d < 41 THEN '' WHEN d < 42 THEN ' '
                            WHEN d < 46 THEN 'sku-' || (r % 3) WHEN d < 48 THEN '007'
                            ELSE floor(pow(ROWS, (r % 100000) / 100000))::bigint::varchar END k, (hash(i, 3) % 9)::int n
                FROM (SELECT i, hash(i, 1) % 100 d, hash(i, 2) r FROM range(ROWS) t(i))
                """.replace("ROWS", Integer.toString(rows));
    }

    private Map<String, Double> truths(String where) throws SQLException {
        String rows = "count(*) FROM l WHERE " + where + " AND ";
        return Map.of(
                "nulls", count(rows + "k IS NULL"),
                "empty", count(rows + "trim(k) = ''"),
                "nonNumeric", count(rows + "trim(k) <> '' AND try_cast(k AS double) IS NULL"),
                "distinct", count("count(DISTINCT k) FROM l WHERE " + where));
    }

    private void assertHottestHold(JsonNode table, String where) throws SQLException {
        for (JsonNode key : table.get("hottest")) {
            assertHolds(
                    key.get("rows"),
                    count("count(*) FROM l WHERE " + where + " AND k IS NOT DISTINCT FROM "
                            + key.get("sql").asText()));
        }
    }

    private static void assertHolds(JsonNode estimate, double truth) {
        assertThat(truth)
                .isBetween(estimate.get("low").asDouble(), estimate.get("high").asDouble());
    }

    private static List<Double> range(JsonNode estimate) {
        return Stream.of("low", "value", "high")
                .map(name -> estimate.get(name).asDouble())
                .toList();
    }

    private static double busiest(JsonNode rows) {
        return Balance.busiestOverMean(rows.valueStream().map(JsonNode::asLong).toList());
    }

    private JsonNode profile(String arguments) throws IOException {
        Terminal.Result result = new Terminal(folder).run("profile " + arguments + " --report @/profile.json");
        assertThat(result.status()).as(result.err()).isZero();
        return new ObjectMapper()
                .readTree(folder.resolve("profile.json").toFile())
                .get("profile");
    }

    private void table(String name, String query) throws SQLException {
        update("CREATE TABLE " + name + " AS " + query);
        save(name, "text");
    }

    private void save(String name, String format) throws SQLException {
        String options = format.equals("text")
                ? "FORMAT csv, DELIMITER '\t', HEADER false, QUOTE '', NULLSTR '\\N'"
                : "FORMAT parquet";
        update("COPY " + name + " TO '" + folder.resolve(name) + "' (" + options + ")");
    }

    private void update(String sql) throws SQLException {
        try (Statement statement = duck.createStatement()) {
            statement.execute(sql);
        }
    }

    private double count(String select) throws SQLException {
        return column(select).getFirst();
    }

    private List<Double> column(String select) throws SQLException {
        try (Statement statement = duck.createStatement();
                ResultSet rows = statement.executeQuery("SELECT " + select)) {
            List<Double> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getDouble(1));
            }
            return values;
        }
    }
}
