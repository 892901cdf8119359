package io.unskew.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens a report in headless Chromium: the one on the PATH, or the one that {@code CHROMIUM} names. */
final class Chromium {
    private static final Path SCREENSHOTS = Path.of("target", "screenshots");
    private static final Pattern RESULT = Pattern.compile("data-result=\"([^\"]+)\"");

    private Chromium() {}

    /**
     * Shows the file side by side in a light, a dark and a narrow frame, keeps a screenshot, and returns what
     * {@code viewer.html} measured in each frame.
     */
    static JsonNode open(Path report) throws IOException, InterruptedException {
        Path viewer = report.resolveSibling("viewer.html");
        try (InputStream template = Objects.requireNonNull(Chromium.class.getResourceAsStream("viewer.html"))) {
            Files.writeString(
                    viewer,
                    new String(template.readAllBytes(), StandardCharsets.UTF_8)
                            .replace("REPORT", report.getFileName().toString()));
        }
        Path screenshot = Files.createDirectories(SCREENSHOTS)
                .resolve(report.getFileName() + ".png")
                .toAbsolutePath();
        List<String> command = new ArrayList<>(List.of(
                Objects.requireNonNullElse(System.getenv("CHROMIUM"), "chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--allow-file-access-from-files",
                "--user-data-dir=" + Files.createTempDirectory(report.getParent(), "browser"),
                "--window-size=2460,1900",
                "--screenshot=" + screenshot,
                "--dump-dom",
                viewer.toUri().toString()));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        File dom = report.resolveSibling("dom").toFile();
        File log = report.resolveSibling("log").toFile();
        Process browser = new ProcessBuilder(command)
                .redirectOutput(dom)
                .redirectError(log)
                .start();
        try {
            assertThat(browser.waitFor(2, TimeUnit.MINUTES))
                    .as("Chromium ended")
                    .isTrue();
        } finally {
            browser.destroy();
        }
        Matcher result = RESULT.matcher(Files.readString(dom.toPath()));
        assertThat(result.find()).as(Files.readString(log.toPath())).isTrue();
        return new ObjectMapper().readTree(URLDecoder.decode(result.group(1), StandardCharsets.UTF_8));
    }
}
