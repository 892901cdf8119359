package io.unskew.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.unskew.cli.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Draws the README's picture into {@code target/reducers.svg}, from two runs on the sample tables. */
class ReducerPictureTest {
    @TempDir
    Path folder;

    @Test
    void theSampleJoinIsSkewedWithPlainHashingAndEvenWithUnskew() throws IOException {
        List<Long> before = reducerRows("off");
        List<Long> after = reducerRows("auto");
        List<ReducerChart.Panel> panels = ReducerChart.of(List.of(
                        new Page.Series("Before: plain hashing", "plain", before),
                        new Page.Series("After: Unskew", "measured", after)))
                .panels();

        Files.writeString(
                Path.of("target", "reducers.svg"),
                HtmlPage.template("picture").execute(Map.of("before", panels.getFirst(), "after", panels.getLast())));

        assertThat(Balance.busiestOverMean(before)).isGreaterThan(5);
        assertThat(Balance.busiestOverMean(after)).isLessThan(1.15);
    }

    private List<Long> reducerRows(String skew) throws IOException {
        Terminal.Result result = new Terminal(folder)
                .run("join ../testdata/orders.csv ../testdata/customers.csv --using customer_id --type left"
                        + " --strategy shuffle --reducers 16 --seed 1 --report @/run.json --skew " + skew);
        assertThat(result.rows()).hasSize(5000);
        JsonNode report = new ObjectMapper().readTree(folder.resolve("run.json").toFile());
        return report.at("/jobs/0/reducerRows")
                .valueStream()
                .map(JsonNode::asLong)
                .toList();
    }
}
