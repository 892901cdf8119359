package io.unskew.commit;

import static io.unskew.commit.Folders.commit;
import static io.unskew.commit.Folders.entries;
import static io.unskew.commit.Folders.hadoop;
import static io.unskew.commit.Folders.listed;
import static io.unskew.commit.Folders.rows;
import static io.unskew.commit.Folders.target;
import static io.unskew.commit.Folders.write;
import static io.unskew.commit.HaltingFileSystem.haltAfter;
import static io.unskew.table.Destination.Mode.APPEND;
import static io.unskew.table.Destination.Mode.CREATE;
import static io.unskew.table.Destination.Mode.OVERWRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.table.DataFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills a run at every call that changes a file, and then its recovery at every such call. */
class HaltTest {
    private Configuration halting = HaltingFileSystem.conf();
    private Configuration local = Folders.local();

    @TempDir
    Path folder;

    private interface Step {
        void on(Path table) throws IOException;
    }

    @Test
    void aNewTableIsWholeOrAbsent() throws IOException {
        haltEverywhere(
                _ -> {},
                table -> commit(halting, target(table, CREATE, List.of("ds")), "ds=1/a", "ds=2/b"),
                "ds=1/a",
                "ds=2/b");
    }

    @Test
    void anOverwriteLeavesTheOldRowsAndDefinitionOrTheNew() throws IOException {
        haltEverywhere(
                table -> {
                    write(table.resolve("part-0"), "a");
                    write(table.resolve("_table.sql"), "old");
                    write(table.resolve("_SUCCESS"), "");
                },
                table -> commit(halting, target(table, OVERWRITE, List.of()), "b", "c"),
                "b",
                "c");
    }

    @Test
    void anAppendThatIsRunAgainDoublesNothing() throws IOException {
        haltEverywhere(
                table -> write(table.resolve("ds=1/part-0"), "a"),
                table -> commit(halting, target(table, APPEND, List.of("ds")), "ds=1/b", "ds=2/c"),
                "ds=1/a",
                "ds=1/b",
                "ds=2/c");
    }

    @Test
    void onAnObjectStoreAMoveThatIsCutInHalfIsUndoneToo() throws IOException {
        halting = HaltingFileSystem.objectStore();
        local = halting;
        haltEverywhere(
                table -> write(table.resolve("ds=1/part-0"), "a"),
                table -> commit(halting, target(table, OVERWRITE, List.of("ds")), "ds=1/b", "ds=2/c"),
                "ds=1/b",
                "ds=2/c");
        Path fresh = folder.resolve("fresh");
        commit(halting, target(fresh, CREATE, List.of()), "a");
        assertThatThrownBy(() -> commit(halting, target(fresh, CREATE, List.of()), "b"))
                .hasMessageContaining("exists");
        assertThat(rows(fresh)).containsExactly("a");
    }

    @Test
    void aMergeKeepsEveryRowExactlyOnce() throws IOException {
        haltEverywhere(
                table -> {
                    write(table.resolve("ds=1/a"), "a");
                    write(table.resolve("ds=1/b\n%0A +"), "b");
                    write(table.resolve("ds=2/c"), "c");
                    write(table.resolve("ds=2/d"), "d");
                },
                this::merge,
                "ds=1/a",
                "ds=1/b",
                "ds=2/c",
                "ds=2/d");
    }

    private void merge(Path table) throws IOException {
        try (Rewrite rewrite = Rewrite.begin(halting, hadoop(table))) {
            List<Rewrite.Group> groups = new ArrayList<>();
            for (Path partition : List.of(table.resolve("ds=1"), table.resolve("ds=2"))) {
                List<DataFile> originals = new ArrayList<>();
                for (String name : entries(partition)) {
                    originals.add(listed(partition.resolve(name)));
                }
                String joined = String.join("\n", rows(partition));
                groups.add(new Rewrite.Group(
                        originals, Folders.stage(rewrite.staging(), joined).getFirst()));
            }
            rewrite.publish(groups);
        }
    }

    private void haltEverywhere(Step setUp, Step run, String... after) throws IOException {
        int halts = 0;
        for (int call = 0; ; call++) {
            boolean recoveryHalted = true;
            for (int recoveryCall = 0; recoveryHalted; recoveryCall++) {
                Path place = Files.createDirectory(folder.resolve(call + "-" + recoveryCall));
                Path table = place.resolve("t");
                setUp.on(table);
                List<String> before = state(table);
                if (!haltAfter(call, () -> run.on(table))) {
                    assertThat(rows(table)).containsExactly(after);
                    assertThat(halts).isGreaterThan(10);
                    return;
                }
                halts++;
                if (Files.exists(table.resolve("_SUCCESS")) && !state(table).equals(before)) {
                    assertThat(rows(table)).as("rows beside _SUCCESS").containsExactly(after);
                }
                recoveryHalted = haltAfter(recoveryCall, () -> Journal.requireWhole(halting, hadoop(table)));
                Journal.requireWhole(local, hadoop(table));
                if (state(table).equals(before)) {
                    run.on(table);
                } else {
                    Commit.begin(
                                    local,
                                    target(
                                            table,
                                            APPEND,
                                            rows(table).getFirst().contains("=") ? List.of("ds") : List.of()))
                            .close();
                }
                assertThat(rows(table))
                        .as("halted at call %d, then at %d", call, recoveryCall)
                        .containsExactly(after);
                assertThat(entries(place)).noneMatch(name -> name.contains(Journal.WORK));
                if (Files.exists(table.resolve("_table.sql"))) {
                    assertThat(table.resolve("_table.sql")).hasContent("definition");
                }
            }
        }
    }

    /** The names and contents of the table's files. */
    private static List<String> state(Path table) throws IOException {
        List<String> state = new ArrayList<>();
        for (String name : entries(table)) {
            if (!name.startsWith(Journal.WORK)) {
                state.add(
                        Files.isRegularFile(table.resolve(name))
                                ? name + ": " + Files.readString(table.resolve(name))
                                : name);
            }
        }
        return state;
    }
}
