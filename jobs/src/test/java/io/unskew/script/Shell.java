package io.unskew.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.cli.Unskew;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code unskew sql} in this process, on a warehouse in a test's folder. {@code ${dir}} names that folder. */
record Shell(Path folder) {
    record Result(int status, String out, String err) {}

    Result run(String script, String... options) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        List<String> arguments = new ArrayList<>(List.of(
                "sql",
                "--warehouse",
                folder.resolve("warehouse").toString(),
                "--define",
                "dir=" + folder,
                "-e",
                script));
        arguments.addAll(List.of(options));
        int status = new Unskew(out, new PrintStream(err, true, StandardCharsets.UTF_8))
                .run(arguments.toArray(String[]::new));
        return new Result(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** Returns what the script prints after the first header, with | for a tab. */
    List<String> rows(String script, String... options) {
        Result result = run(script, options);
        assertThat(result.status()).as("%s%n%s", script, result.err()).isZero();
        return result.out().replace('\t', '|').lines().skip(1).toList();
    }

    String refusal(String script, String... options) {
        Result result = run(script, options);
        assertThat(result.status()).as(script).isNotZero();
        return result.err();
    }

    Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
