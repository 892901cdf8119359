package io.unskew.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.unskew.cli.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real runs' reports in a real browser. The screenshots are left in {@code target/screenshots}. */
class HtmlPageIT {
    private static final String MARKUP =
            "</td></svg><img src=x onerror=alert(1)><script>alert(2)</script>{{title}}&amp;";
    private static final List<String> HOT_KEYS =
            List.of("北京市海淀区中关村", MARKUP, "long".repeat(5000), "汉".repeat(400), "\u001b[31m\u202edesrever", "שלום 12");

    @TempDir
    Path folder;

    @BeforeEach
    void writeTables() throws IOException {
        Random random = new Random(1);
        List<String> log = new ArrayList<>(List.of("k,n"));
        for (int row = 0; row < 40_000; row++) {
            int rank = (int) (-2 * Math.log(1 - random.nextDouble()));
            boolean hot = row % 2 == 0 && rank < HOT_KEYS.size() && (rank != 2 || row % 8 == 0);
            log.add((hot ? HOT_KEYS.get(rank) : "k" + row) + "," + row % 50);
        }
        Files.write(folder.resolve("log.csv"), log);
        Files.write(
                folder.resolve("users.csv"),
                Stream.concat(Stream.of("k,city"), Stream.of(0, 0, 1).map(rank -> HOT_KEYS.get(rank) + ",Lima"))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 32, 2000})
    void aRunReadsAtAnyNumberOfReducers(int reducers) throws Exception {
        JsonNode page = open(
                "join-" + reducers,
                "join `<b>访问日志`=@/log.csv @/users.csv --using k --type left --strategy shuffle --output @/out --reducers "
                        + reducers);

        assertThat(page.get("text").asText())
                .contains("Jobs", "hot key", "北京市海淀区中关村", "<b>访问日志", "commit", "spilled", "rejected");
        JsonNode panels = page.get("panels");
        assertThat(panels.findValuesAsText("name")).containsExactly("Plain hashing, predicted", "Planned", "Measured");
        for (JsonNode panel : panels) {
            assertThat(panel.get("bars").asInt()).isEqualTo(Math.min(reducers, 100));
            assertThat(panel.get("thinnest").asDouble()).isGreaterThan(1.5);
            assertThat(panel.get("tallest").asDouble()).isGreaterThan(8);
        }
    }

    @Test
    void keysStayTextInAProfile() throws Exception {
        JsonNode page = open("profile", "profile @/log.csv @/users.csv --using k");

        assertThat(page.get("text").asText())
                .contains(MARKUP, "汉汉汉...", "\\u001b[31m\\u202edesrever", "many-to-many", "SKEWED BY")
                .doesNotContain("\u001b", "\u202e");
    }

    @Test
    void theDiagramLeadsFromJobToJob() throws Exception {
        JsonNode page = open(
                "jobs",
                "join l=@/log.csv u=@/users.csv --using k --strategy shuffle --reducers 8 --by n --select 'n, count(*) c' --order-by c --output @/out");

        assertThat(page.get("boxes").valueStream().map(JsonNode::asText))
                .containsExactly("table", "table", "job", "job", "output", "job");
        assertThat(page.get("arrows").asInt()).isEqualTo(5);
    }

    @Test
    void aMergeHasAPageToo() throws Exception {
        for (int file = 0; file < 5; file++) {
            new Terminal(folder).write("small/f" + file, "a\tb");
        }

        assertThat(open("merge", "merge @/small --in-place").get("text").asText())
                .contains("5 files", "1 file");
    }

    /** Checks what must hold of every page, and returns the measures of its light, wide form. */
    private JsonNode open(String name, String command) throws Exception {
        Terminal.Result result = new Terminal(folder).run(command + " --report @/" + name + ".html");
        assertThat(result.status()).as(result.err()).isZero();
        JsonNode frames = Chromium.open(folder.resolve(name + ".html"));
        assertThat(frames).hasSize(3).allSatisfy(frame -> {
            assertThat(frame.get("active"))
                    .as("elements that run or fetch something")
                    .isEmpty();
            assertThat(frame.get("overflows").asBoolean())
                    .as("scrolls sideways")
                    .isFalse();
            assertThat(frame.get("clipped")).as("text outside its box").isEmpty();
            assertThat(frame.get("contrast").asDouble()).isGreaterThan(4.5);
        });
        assertThat(frames.at("/0/background")).isNotEqualTo(frames.at("/1/background"));
        return frames.get(0);
    }
}
