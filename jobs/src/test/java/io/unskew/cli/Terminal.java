package io.unskew.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs command lines in this process. {@code @} stands for a folder of the test's own. */
public final class Terminal {
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");

    private final Path folder;

    public record Result(int status, String out, String err, Unskew.Outcome outcome) {
        /** The rows printed, without the header and with {@code |} for a tab. */
        public List<String> rows() {
            assertThat(status).as(err).isZero();
            return out.replace('\t', '|').lines().skip(1).toList();
        }

        /** The message of a command that must have failed with this status. */
        public String error(int expectedStatus) {
            assertThat(status).as(err).isEqualTo(expectedStatus);
            assertThat(err).contains("unskew: ").doesNotContain("\tat ", "Exception");
            return err;
        }
    }

    public Terminal(Path folder) {
        this.folder = folder;
    }

    /** Splits at spaces; a word may be in single or double quotes. */
    public static List<String> words(String line) {
        return WORD.matcher(line)
                .results()
                .map(word -> word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 3))
                .toList();
    }

    public Result run(String line, String... moreWords) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Unskew unskew = new Unskew(out, new PrintStream(err, true, StandardCharsets.UTF_8));
        int status = unskew.run(arguments(line, moreWords));
        return new Result(
                status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8), unskew.outcome());
    }

    public String[] arguments(String line, String... moreWords) {
        return Stream.concat(words(line).stream(), Stream.of(moreWords))
                .map(this::expand)
                .toArray(String[]::new);
    }

    public void write(String name, String... lines) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(
                file, Stream.of(lines).map(line -> expand(line) + "\n").collect(Collectors.joining()));
    }

    /** Lists the files below a folder, but for markers, with the numbered part of each name left out. */
    public List<String> files(String name) throws IOException {
        Path root = folder.resolve(name);
        if (!Files.exists(root)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.filter(Files::isRegularFile)
                    .map(file -> root.relativize(file).toString().replaceAll("part-[^./]*", "part"))
                    .filter(file -> !file.endsWith("_SUCCESS"))
                    .toList();
        }
    }

    private String expand(String text) {
        return text.replace("@/", folder + "/");
    }
}
