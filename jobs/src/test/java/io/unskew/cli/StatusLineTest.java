package io.unskew.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StatusLineTest {
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private long nanos;

    private String shownBy(boolean terminal, boolean quiet, Duration length) {
        StatusLine status =
                new StatusLine(new PrintStream(err, true, StandardCharsets.UTF_8), terminal, quiet, () -> nanos);
        status.phase("join");
        for (int step = 1; step <= 1000; step++) {
            nanos += length.toNanos() / 1000;
            status.advance(step / 1000.0);
        }
        status.summary("done");
        return err.toString(StandardCharsets.UTF_8);
    }

    @Test
    void aLogGetsAboutTenPlainLinesOfALongJob() {
        String shown = shownBy(false, false, Duration.ofMinutes(5));

        assertThat(shown.lines()).hasSizeBetween(9, 12).allMatch(line -> line.matches("join: \\d+%, .*|done"));
    }

    @Test
    void aTerminalGetsOneLineThatIsErasedBeforeTheSummary() {
        assertThat(shownBy(true, false, Duration.ofSeconds(10)))
                .contains("[############............] join 50%")
                .endsWith("\r\033[Kdone\n")
                .containsOnlyOnce("\n");
    }

    @Test
    void aShortRunShowsOnlyItsSummary() {
        assertThat(shownBy(true, false, Duration.ofMillis(500))).isEqualTo("done\n");
    }

    @Test
    void quietShowsNothing() {
        assertThat(shownBy(false, true, Duration.ofMinutes(5))).isEmpty();
    }
}
