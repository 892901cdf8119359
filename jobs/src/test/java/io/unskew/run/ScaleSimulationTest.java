package io.unskew.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScaleSimulationTest {
    @ParameterizedTest
    @ValueSource(strings = {"LOG", "SORTED_LOG"})
    void twoHundredReducersAreEvenAndBlocksStayLarge(String shape) throws IOException {
        ScaleSimulation.Result result = ScaleSimulation.simulate(ImaginaryFiles.Shape.valueOf(shape), 24_000_000, 200);
        assertThat(result.imbalance()).isLessThan(1.15);
        assertThat(result.blockBytes()).isGreaterThan(16_000);
    }
}
