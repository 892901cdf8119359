package io.unskew.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs docs/recipes.md: its first block makes the tables, and each section's two blocks must give the same rows. */
class RecipesTest {
    private static final Pattern BLOCK = Pattern.compile("```sql\n(.*?)```", Pattern.DOTALL);

    private static Shell shell;

    private static List<String> sections() throws IOException {
        return List.of(Files.readString(Path.of("../docs/recipes.md")).split("\n## ", -1));
    }

    private static List<String> blocks(String section) {
        return BLOCK.matcher(section).results().map(block -> block.group(1)).toList();
    }

    @BeforeAll
    static void createTables(@TempDir Path folder) throws IOException {
        shell = new Shell(folder);
        shell.rows(blocks(sections().getFirst()).getFirst());
    }

    static List<String> recipes() throws IOException {
        return sections().stream().skip(1).toList();
    }

    @ParameterizedTest(name = "recipe {index}")
    @MethodSource("recipes")
    void thePlainQueryGivesTheRowsOfTheTunedOne(String recipe) {
        List<String> forms = blocks(recipe);

        assertThat(forms).hasSize(2);
        assertThat(shell.rows(forms.getLast()))
                .as(recipe)
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(shell.rows(forms.getFirst()));
    }
}
