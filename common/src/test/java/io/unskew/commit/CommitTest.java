package io.unskew.commit;

import static io.unskew.commit.Folders.commit;
import static io.unskew.commit.Folders.entries;
import static io.unskew.commit.Folders.rows;
import static io.unskew.commit.Folders.stage;
import static io.unskew.commit.Folders.target;
import static io.unskew.commit.Folders.write;
import static io.unskew.table.Destination.Mode.APPEND;
import static io.unskew.table.Destination.Mode.CREATE;
import static io.unskew.table.Destination.Mode.OVERWRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.UnskewException;
import io.unskew.table.Destination;
import io.unskew.table.WrittenFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitTest {
    private static final List<String> FLAT = List.of();
    private static final List<String> BY_DAY = List.of("ds");
    private static final List<String> BY_HOUR = List.of("ds", "hr");

    private final Configuration conf = Folders.local();

    @TempDir
    Path folder;

    private Path out;

    @BeforeEach
    void chooseAnAwkwardName() {
        out = folder.resolve("a, b: [c] 100%");
    }

    @Test
    void aNewTableAppearsOnlyWhenPublishedAndHoldsOnlyTheListedFiles() throws IOException {
        try (Commit commit = Commit.begin(conf, target(out, CREATE, FLAT))) {
            stage(commit.staging(), "from a failed attempt");
            List<WrittenFile> files = stage(commit.staging(), "c", "a", "b");
            assertThat(out).doesNotExist();
            commit.publish(files, stage(commit.staging(), "bad"));
        }
        assertThat(rows(out)).containsExactly("c", "a", "b");
        assertThat(rows(out.resolve("_rejected"))).containsExactly("bad");
        assertThat(out.resolve("_table.sql")).hasContent("definition");
        assertThat(entries(out))
                .contains("_SUCCESS")
                .filteredOn(name -> !name.startsWith("_"))
                .allMatch(name -> name.matches("part-0000\\d-\\w+\\.txt"));
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @Test
    void anAbandonedCommitLeavesNoTraceEvenOfTheFoldersAboveIt() throws IOException {
        try (Commit commit = Commit.begin(conf, target(folder.resolve("x/y/out"), CREATE, FLAT))) {
            stage(commit.staging(), "a");
        }
        assertThat(entries(folder)).isEmpty();
    }

    @Test
    void createRefusesAnExistingTableOrPartitionButAddsANewPartition() throws IOException {
        commit(conf, target(out, CREATE, BY_DAY, "1"), "ds=1/a");
        commit(conf, target(out, CREATE, BY_DAY, "2"), "ds=2/b");
        for (Destination.Folder taken : List.of(target(out, CREATE, BY_DAY), target(out, CREATE, BY_DAY, "2"))) {
            assertThatThrownBy(() -> commit(conf, taken, "ds=2/c"))
                    .hasMessageContainingAll("exists", "--overwrite", "--append");
        }
        assertThat(rows(out)).containsExactly("ds=1/a", "ds=2/b");
        assertThat(entries(out)).contains("_SUCCESS", "ds=2/_SUCCESS");
    }

    @Test
    void overwriteReplacesOnlyThePartitionsWrittenWithTheirListBuckets() throws IOException {
        commit(conf, target(out, CREATE, BY_HOUR), "ds=1/hr=1/v=x/a", "ds=1/hr=2/b", "ds=2/hr=1/c");
        commit(conf, target(out, OVERWRITE, BY_HOUR, "1"), "ds=1/hr=1/v=y/d", "ds=1/hr=3/e");
        assertThat(rows(out)).containsExactly("ds=1/hr=1/v=y/d", "ds=1/hr=2/b", "ds=1/hr=3/e", "ds=2/hr=1/c");
        assertThat(out.resolve("ds=1/hr=1/v=x")).doesNotExist();
    }

    @Test
    void noRowsReplaceANamedPartitionOrAFlatTableButNoOtherPartition() throws IOException {
        commit(conf, target(out, CREATE, BY_DAY), "ds=1/a", "ds=2/b");
        commit(conf, target(out, OVERWRITE, BY_DAY));
        commit(conf, target(out, OVERWRITE, BY_DAY, "1"));
        assertThat(rows(out)).containsExactly("ds=2/b");

        Path flat = folder.resolve("flat");
        write(flat.resolve("part-0"), "a");
        write(flat.resolve(".part-0.crc"), "stale");
        write(flat.resolve("_rejected/part-0"), "bad");
        write(flat.resolve("_table.sql"), "old");
        commit(conf, target(flat, OVERWRITE, FLAT));
        assertThat(entries(flat)).containsExactly("_SUCCESS", "_table.sql");
        assertThat(flat.resolve("_table.sql")).hasContent("definition");
    }

    @Test
    void appendNumbersItsFilesAfterThoseThatAreThere() throws IOException {
        write(out.resolve("part-00007"), "a");
        commit(conf, target(out, APPEND, FLAT), "b");
        commit(conf, target(out, APPEND, FLAT), "c");
        assertThat(rows(out)).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "thesis.txt",
                "photos/part-0",
                "ds=1/part-0",
                "_delta_log/0.json",
                "delta_0000001_0000001/bucket_00000"
            })
    void overwriteRefusesAFolderThatIsNotSuchATable(String stranger) throws IOException {
        write(out.resolve("part-0"), "a");
        write(out.resolve(stranger), "precious");
        List<String> before = entries(folder);
        assertThatThrownBy(() -> commit(conf, target(out, OVERWRITE, FLAT), "b"))
                .isInstanceOf(UnskewException.class);
        assertThat(entries(folder)).isEqualTo(before);
    }

    @Test
    void partitionsAreNotWrittenIntoATableThatIsLaidOutAnotherWay() throws IOException {
        commit(conf, target(out, CREATE, FLAT), "a");
        assertThatThrownBy(() -> commit(conf, target(out, APPEND, BY_DAY), "ds=1/b"))
                .hasMessageContaining("not a table partitioned by ds");
    }

    @Test
    void foldersKeepTheirModeAndNewFilesAreAsPrivateAsTheOld() throws IOException {
        Path partition = write(out.resolve("ds=1/part-0"), "a").getParent();
        Files.setPosixFilePermissions(partition.resolve("part-0"), PosixFilePermissions.fromString("rw-------"));
        Files.setPosixFilePermissions(partition, PosixFilePermissions.fromString("rwxr-x---"));
        commit(conf, target(out, OVERWRITE, BY_DAY), "ds=1/b");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(partition)))
                .isEqualTo("rwxr-x---");
        Path file = partition.resolve(entries(partition).getFirst());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void ofTwoRunsForOneOutputTheSecondIsRefusedAtOnce() throws IOException {
        for (Destination.Mode mode : List.of(CREATE, OVERWRITE)) {
            try (Commit first = Commit.begin(conf, target(out, mode, BY_DAY))) {
                assertThatThrownBy(() -> Commit.begin(conf, target(out, APPEND, BY_DAY, "1")))
                        .hasMessageContaining("already writing");
                first.publish(stage(first.staging(), "ds=1/" + mode), List.of());
            }
            assertThat(rows(out)).containsExactly("ds=1/" + mode);
        }
    }

    @Test
    void runsThatWriteTheirOwnPartitionsOfANewTableAllSucceed() throws Exception {
        List<String> days = IntStream.range(0, 8).mapToObj(Integer::toString).toList();
        for (Future<Boolean> run : race(days, day -> target(out, CREATE, BY_DAY, day), day -> "ds=" + day + "/a")) {
            assertThat(run.get()).isTrue();
        }
        assertThat(rows(out))
                .isEqualTo(days.stream().map(day -> "ds=" + day + "/a").toList());
        assertThat(entries(folder)).noneMatch(name -> name.contains(Journal.WORK));
    }

    @Test
    void ofRunsThatRaceToCreateOneTableExactlyOneSucceeds() throws Exception {
        List<Future<Boolean>> runs = race(List.of("a", "b", "c", "d"), _ -> target(out, CREATE, FLAT), row -> row);
        assertThat(runs)
                .filteredOn(run -> run.state() == Future.State.FAILED)
                .hasSize(3)
                .allMatch(run -> run.exceptionNow().getMessage().contains("already"));
        assertThat(rows(out)).hasSize(1);
    }

    private List<Future<Boolean>> race(
            List<String> runs, Function<String, Destination.Folder> target, UnaryOperator<String> row)
            throws InterruptedException {
        try (ExecutorService pool = Executors.newCachedThreadPool()) {
            return pool.invokeAll(runs.stream()
                    .<Callable<Boolean>>map(run -> () -> {
                        commit(conf, target.apply(run), row.apply(run));
                        return true;
                    })
                    .toList());
        }
    }
}
