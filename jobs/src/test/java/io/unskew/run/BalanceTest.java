package io.unskew.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows for each reducer, on tables that are too large to be sampled whole. */
class BalanceTest {
    private static final int ROWS = 600_000;
    private static final String REDUCERS = "24";

    @TempDir
    Path folder;

    /** A fifth of the keys are null, a quarter are one key, and a fifth follow a power law. */
    private String log(boolean sorted) throws IOException {
        Random random = new Random(1);
        IntStream keys = IntStream.generate(() -> {
                    double kind = random.nextDouble();
                    return kind < 0.2
                            ? -1
                            : kind < 0.45
                                    ? 777
                                    : kind < 0.65
                                            ? (int) Math.pow(50_000, random.nextDouble())
                                            : random.nextInt(50_000);
                })
                .limit(ROWS);
        return write(
                "log",
                (sorted ? keys.sorted() : keys)
                        .mapToObj(key -> (key < 0 ? "\\N" : key) + "\t" + random.nextInt(1_000_000)));
    }

    private String write(String name, Stream<String> lines) throws IOException {
        return Files.write(folder.resolve(name), lines.toList()).toString();
    }

    /** Returns the busiest reducer's rows over the mean, in the first job that has reducers. */
    private double imbalance(String... words) throws IOException {
        Path report = folder.resolve("report.json");
        Oracle.run(Stream.concat(
                        Stream.of(words),
                        Stream.of(
                                "--schema",
                                "log=k int, v int",
                                "--reducers",
                                REDUCERS,
                                "--report",
                                report.toString(),
                                "--output",
                                folder.resolve("out").toString(),
                                "--overwrite"))
                .toList());
        JsonNode rows = new ObjectMapper()
                .readTree(report.toFile()).findValues("reducerRows").stream()
                        .filter(each -> !each.isEmpty())
                        .findFirst()
                        .orElseThrow();
        var loads = rows.valueStream().mapToLong(JsonNode::asLong).summaryStatistics();
        return loads.getMax() / loads.getAverage();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aJoinHasEvenReducersWherePlainHashingHasNot(boolean sorted) throws IOException {
        String log = log(sorted);
        String users = write("users", IntStream.range(0, 50_000).mapToObj(key -> key + "\tx"));
        for (String skew : List.of("auto", "off")) {
            double imbalance = imbalance(
                    "join",
                    users,
                    log,
                    "--schema",
                    "users=k int, v string",
                    "--using",
                    "k",
                    "--type",
                    "full",
                    "--skew",
                    skew);
            assertThat(imbalance).isBetween(skew.equals("auto") ? 1.0 : 4.0, skew.equals("auto") ? 1.15 : 24.0);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSortSpreadsRepeatedValues(boolean sorted) throws IOException {
        assertThat(imbalance("sort", log(sorted), "--order-by", "k")).isLessThan(1.15);
    }

    @Test
    void distinctValuesOfTwoGroupsUseEveryReducer() throws IOException {
        assertThat(imbalance(
                        "groupby", log(false), "--by", "v % 2", "--select", "count(DISTINCT k), count(DISTINCT v)"))
                .isLessThan(1.15);
    }

    @ParameterizedTest
    @CsvSource({"map, 5000, 6250000, 4998", "map, 2, 3, 1", "shuffle, 5000, 6250000, 4998", "shuffle, 2, 3, 1"})
    void smallTablesThatMultiplyGetSeveralTasks(String strategy, int bound, int pairs, int greatest)
            throws IOException {
        String log = write("log", IntStream.range(0, 2500).mapToObj(row -> "7\t" + row));
        Path report = folder.resolve("report.json");
        assertThat(Oracle.run(List.of(
                        "join",
                        "a=" + log,
                        "b=" + log,
                        "--on",
                        "a._c0 = b._c0 AND a._c1 + b._c1 < " + bound,
                        "--select",
                        "count(*), max(a._c1 + b._c1)",
                        "--strategy",
                        strategy,
                        "--report",
                        report.toString(),
                        "-D",
                        "mapreduce.local.map.tasks.maximum=2")))
                .containsExactly(pairs + "\t" + greatest);
        JsonNode job = new ObjectMapper().readTree(report.toFile()).get("jobs").get(0);
        assertThat(
                        strategy.equals("map")
                                ? job.get("mappers").asInt()
                                : job.get("reducerRows").size())
                .isGreaterThan(1);
    }

    /** Each side has one key of 24 MB. */
    @ParameterizedTest
    @CsvSource({"semi, 120000, 200, a._c2 <> b._c2", "inner, 240, 100000, a._c2 < b._c2 AND a._c1 + b._c1 = 20"})
    void largePartnersAreCopiedOnlyAFewTimes(String type, int rows, int width, String condition) throws IOException {
        String padding = "x".repeat(width);
        String log = write("log", IntStream.range(0, rows).mapToObj(row -> "7\t" + row + "\t" + row + padding));
        Path report = folder.resolve("report.json");
        Oracle.run(List.of(
                "join",
                "a=" + log,
                "b=" + log,
                "--type",
                type,
                "--on",
                "a._c0 = b._c0 AND " + condition,
                "--select",
                "a._c1",
                "--strategy",
                "shuffle",
                "--reducers",
                "500",
                "--explain",
                "--report",
                report.toString()));
        int slices =
                new ObjectMapper().readTree(report.toFile()).findValue("slices").asInt();
        assertThat(slices * Files.size(Path.of(log))).isBetween(Files.size(Path.of(log)), 1_200_000_000L);
    }

    @Test
    void aSortedCompressedTableIsSampledByAJob() throws IOException {
        String packed = folder.resolve("packed").toString();
        Oracle.run(List.of(
                "copy", log(true), "--schema", "log=k int, v int", "--compression", "gzip", "--output", packed));
        assertThat(imbalance("sort", "log=" + packed, "--order-by", "k")).isLessThan(1.15);
    }
}
