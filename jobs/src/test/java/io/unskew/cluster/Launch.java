package io.unskew.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** A process that a test started. Its standard output and error go to one log. */
record Launch(Process process, Path log) implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    static Launch of(ProcessBuilder builder) throws IOException {
        Path log = Files.createTempFile(Files.createDirectories(Path.of("target/launches")), "launch", ".log");
        return new Launch(
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start(), log);
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.call()) {
            assertThat(deadline - System.nanoTime())
                    .as("time left to wait until " + what)
                    .isPositive();
            Thread.sleep(100);
        }
    }

    /** Fails at once, with the log, if the process ends first. */
    void awaitRunning(String what, Callable<Boolean> condition) throws Exception {
        await(what, () -> {
            assertThat(process.isAlive()).as("still running:%n%s", said()).isTrue();
            return condition.call();
        });
    }

    String said() throws IOException {
        return Files.readString(log);
    }

    /** Waits for this exit status, and returns the log. */
    String exits(int status) throws IOException, InterruptedException {
        try (Launch _ = this) {
            assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("ended:%n%s", said())
                    .isTrue();
            assertThat(process.exitValue()).as("%s", said()).isEqualTo(status);
            return said();
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
