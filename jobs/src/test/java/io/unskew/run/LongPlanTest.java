package io.unskew.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LongPlanTest {
    @Test
    void aChainOfFiltersNearTheLimitOfStepsRuns() {
        String chain = IntStream.range(0, 180)
                .mapToObj(i -> ", w%d AS (SELECT k + 1 AS k FROM w%d WHERE rand() < 2)".formatted(i + 1, i))
                .collect(Collectors.joining());
        assertThat(Oracle.run(List.of("sql", "-e", "WITH w0 AS (SELECT 0 AS k)" + chain + " SELECT k FROM w180")))
                .containsExactly("180");
    }
}
