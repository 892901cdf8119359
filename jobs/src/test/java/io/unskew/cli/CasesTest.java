package io.unskew.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the cases in {@code src/test/resources/cases}. A case is steps, each a line with a body indented by four spaces:
 *
 * <pre>
 * case NAME         starts a case in an empty folder, which {@code @/} names
 * table FILE        writes the body with a tab for each |
 * file FILE         writes the body as it is
 * query COMMAND     prints the body's rows in any order, under each forced plan
 * sorted COMMAND    the same, in this order
 * run COMMAND       once, for its effects; prints the body's rows in any order
 * fail COMMAND      exits 1, and says each line of the body
 * usage COMMAND     exits 2, and says each line of the body
 * files FOLDER      holds just these files
 * content FILE      holds just these lines
 * </pre>
 */
class CasesTest {
    private static final String INDENT = "    ";

    record Step(String verb, String subject, List<String> body) {}

    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void givesTheRowsThatTheCaseLists(List<Step> steps) throws IOException {
        Terminal terminal = new Terminal(folder);
        assertThat(steps)
                .as("a case checks something")
                .anyMatch(step -> !List.of("table", "file").contains(step.verb()));
        for (Step step : steps) {
            check(step, terminal);
        }
    }

    private void check(Step step, Terminal terminal) throws IOException {
        String subject = step.subject();
        List<String> body = step.body();
        switch (step.verb()) {
            case "table" ->
                terminal.write(
                        subject,
                        body.stream().map(row -> row.replace('|', '\t')).toArray(String[]::new));
            case "file" -> terminal.write(subject, body.toArray(String[]::new));
            case "run" ->
                assertThat(terminal.run(subject).rows()).as(subject).containsExactlyInAnyOrderElementsOf(body);
            case "query" ->
                forcedPlans(subject)
                        .forEach(command -> assertThat(terminal.run(command).rows())
                                .as(command)
                                .containsExactlyInAnyOrderElementsOf(body));
            case "sorted" ->
                forcedPlans(subject)
                        .forEach(command -> assertThat(terminal.run(command).rows())
                                .as(command)
                                .isEqualTo(body));
            case "fail" ->
                assertThat(terminal.run(subject).error(Unskew.FAILED))
                        .as(subject)
                        .contains(body);
            case "usage" ->
                assertThat(terminal.run(subject).error(Unskew.WRONG_USAGE))
                        .as(subject)
                        .contains(body);
            case "files" -> assertThat(terminal.files(subject)).as(subject).containsExactlyInAnyOrderElementsOf(body);
            case "content" ->
                assertThat(Files.readAllLines(folder.resolve(subject))).isEqualTo(body);
            default -> throw new IllegalArgumentException("not a step: " + step.verb());
        }
    }

    private static List<String> forcedPlans(String command) {
        List<String> settings = switch (command.substring(0, command.indexOf(' '))) {
            case "join" ->
                List.of(
                        "",
                        "--strategy shuffle --reducers 7 --hot-keys 1",
                        "--strategy shuffle --reducers 1 --skew off");
            case "groupby" ->
                List.of("--strategy two-phase --reducers 7", "--strategy one-phase --reducers 1 --skew off");
            default -> List.of("--reducers 7", "--reducers 1 --skew off");
        };
        return settings.stream().map(setting -> command + " " + setting).toList();
    }

    static List<Arguments> cases() throws IOException {
        List<Arguments> cases = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/cases"))) {
            for (Path file : files.sorted().toList()) {
                List<Step> steps = new ArrayList<>();
                for (String line : Files.readAllLines(file)) {
                    String[] parts = line.split(" ", 2);
                    if (line.startsWith(INDENT)) {
                        steps.getLast().body().add(line.substring(INDENT.length()));
                    } else if (parts[0].equals("case")) {
                        steps = new ArrayList<>();
                        cases.add(Arguments.of(named(file.getFileName() + ": " + parts[1], steps)));
                    } else if (!line.isEmpty() && !line.startsWith("#")) {
                        steps.add(new Step(parts[0], parts[1], new ArrayList<>()));
                    }
                }
            }
        }
        return cases;
    }
}
