package io.unskew.commit;

import static io.unskew.commit.Folders.entries;
import static io.unskew.commit.Folders.hadoop;
import static io.unskew.commit.Folders.listed;
import static io.unskew.commit.Folders.rows;
import static io.unskew.commit.Folders.stage;
import static io.unskew.commit.Folders.target;
import static io.unskew.commit.Folders.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.table.DataFile;
import io.unskew.table.Destination;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RewriteTest {
    private final Configuration conf = Folders.local();

    @TempDir
    Path table;

    private Rewrite.Group group(Rewrite rewrite, String... names) throws IOException {
        List<DataFile> originals = new ArrayList<>();
        for (String name : names) {
            originals.add(listed(write(table.resolve(name), name)));
        }
        return new Rewrite.Group(
                originals, stage(rewrite.staging(), String.join("\n", names)).getFirst());
    }

    private void append(String name, String row) {
        try {
            Files.writeString(table.resolve(name), row + "\n", StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void filesThatArriveGrowOrGoMeanwhileAreRespected() throws IOException {
        try (Rewrite rewrite = Rewrite.begin(conf, hadoop(table))) {
            List<Rewrite.Group> groups =
                    List.of(group(rewrite, "a", "b"), group(rewrite, "c", "d"), group(rewrite, "e", "f"));
            append("a", "late");
            Files.delete(table.resolve("c"));
            Folders.commit(conf, target(table, Destination.Mode.APPEND, List.of()), "new");
            assertThat(rewrite.publish(groups)).containsExactly(groups.getLast());
        }
        assertThat(rows(table)).containsExactlyInAnyOrder("a", "late", "b", "d", "e", "f", "new");
    }

    @Test
    void aFileThatGrowsAfterTheLastCheckIsPutBack() throws IOException {
        try (Rewrite rewrite = Rewrite.begin(HaltingFileSystem.conf(), hadoop(table))) {
            List<Rewrite.Group> groups = List.of(group(rewrite, "a", "b"), group(rewrite, "c", "d"));
            HaltingFileSystem.watchingRenames(
                    from -> {
                        if (from.equals(hadoop(table.resolve("b")))) {
                            append("b", "late");
                        }
                    },
                    () -> assertThat(rewrite.publish(groups)).containsExactly(groups.getLast()));
        }
        assertThat(rows(table)).containsExactly("a", "b", "late", "c", "d");
        assertThat(entries(table)).hasSize(3);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFileThatAWriterHoldsOpenStaysButOneBeingReadDoesNot() throws IOException {
        try (Rewrite rewrite = Rewrite.begin(conf, hadoop(table))) {
            List<Rewrite.Group> groups = List.of(group(rewrite, "a", "b"), group(rewrite, "c", "d"));
            try (OutputStream _ = Files.newOutputStream(table.resolve("a"), StandardOpenOption.APPEND);
                    InputStream _ = Files.newInputStream(table.resolve("c"))) {
                assertThat(rewrite.publish(groups)).containsExactly(groups.getLast());
            }
        }
    }

    @Test
    void aSecondMergeIsRefusedWhileTheFirstLives() throws IOException {
        try (Rewrite _ = Rewrite.begin(conf, hadoop(table))) {
            assertThatThrownBy(() -> Rewrite.prepare(conf, hadoop(table))).hasMessageContaining("already merging");
            assertThatThrownBy(() -> Rewrite.begin(conf, hadoop(table))).hasMessageContaining("already merging");
        }
        Rewrite.prepare(conf, hadoop(table));
        assertThat(entries(table)).isEmpty();
    }

    @Test
    void anObjectStoreIsRefusedByItsScheme() {
        assertThatThrownBy(() -> Rewrite.prepare(conf, new org.apache.hadoop.fs.Path("store://bucket/t")))
                .hasMessageContaining("object store");
    }

    /** Leaves the folder of a run that has moved the file {@code a} aside. */
    private Path abandonedSwap(Owner owner, String journal) throws IOException {
        Path run = table.resolve(Journal.WORK).resolve(new Claim("0", Claim.Kind.MERGE, "", owner).name());
        write(run.resolve("old/a"), "a");
        Files.writeString(run.resolve("journal"), journal);
        Files.createDirectory(run.resolve(Workspace.LOCK));
        return run;
    }

    private static Owner earlierProcessWithThisId() {
        return new Owner(Owner.SELF.machine(), Owner.SELF.pid(), "1");
    }

    @Test
    void recoveryKeepsAFileThatHasTakenAnOriginalsName() throws IOException {
        abandonedSwap(earlierProcessWithThisId(), "unskew-journal 1\nremove a\nend\n");
        write(table.resolve("a"), "newer");
        Journal.requireWhole(conf, hadoop(table.resolve("a")));
        assertThat(rows(table)).containsExactlyInAnyOrder("a", "newer");
    }

    @Test
    void aRunOnAnotherHostIsRecoveredOnlyOnceItsLeaseHasEnded() throws IOException {
        Path run = abandonedSwap(new Owner("elsewhere", 1, "1"), "unskew-journal 1\nremove a\nend\n");
        Runs runs = Runs.in(Volume.of(conf, hadoop(table)), hadoop(table));
        assertThat(runs.recover()).hasSize(1);
        Files.setLastModifiedTime(run, FileTime.fromMillis(System.currentTimeMillis() - 2 * Runs.LEASE.toMillis()));
        assertThat(runs.recover()).isEmpty();
        assertThat(entries(table)).containsExactly("a");
    }

    @Test
    void aRunThatWasTakenForDeadChangesNothing() throws IOException {
        try (Rewrite rewrite = Rewrite.begin(conf, hadoop(table))) {
            List<Rewrite.Group> groups = List.of(group(rewrite, "a", "b"));
            Files.move(LocalVolume.local(rewrite.staging().getParent()), table.resolve("_taken"));
            assertThatThrownBy(() -> rewrite.publish(groups)).hasMessageContaining("took this one for dead");
        }
        assertThat(rows(table)).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "unskew-journal 2\nend\n",
                "unskew-journal 1\nremove ../a\nend\n",
                "unskew-journal 1\nadd x\nend\n"
            })
    void aJournalThatIsNotUnderstoodStopsReadersAndIsKept(String journal) throws IOException {
        abandonedSwap(earlierProcessWithThisId(), journal);
        assertThatThrownBy(() -> Journal.requireWhole(conf, hadoop(table.resolve("ds=1"))))
                .hasMessageContaining("damaged");
        assertThat(entries(table)).anyMatch(name -> name.endsWith("old/a"));
    }

    @Test
    void aListingThatASwapCutsAcrossIsMadeAgain() throws IOException {
        write(table.resolve("a"), "a");
        Files.setLastModifiedTime(table, FileTime.fromMillis(0));
        AtomicInteger listings = new AtomicInteger();
        List<DataFile> files = Journal.listWhole(conf, hadoop(table), () -> {
            if (listings.incrementAndGet() > 1) {
                return List.of(listed(table.resolve(entries(table).getFirst())));
            }
            try (Rewrite rewrite = Rewrite.begin(conf, hadoop(table))) {
                rewrite.publish(List.of(group(rewrite, "a", "b")));
            }
            return List.of();
        });
        assertThat(files).hasSize(1);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void rightsCarryAnAclFromOneLocalFileToAnother() throws IOException {
        // Version 2, then: the owner reads and writes, user 1234 reads, the group nothing, the mask reads, others
        // nothing.
        String acl = "02000000" + "01000600ffffffff" + "02000400d2040000" + "04000000ffffffff" + "10000400ffffffff"
                + "20000000ffffffff";
        Path original = write(table.resolve("a"), "a");
        Path joined = write(table.resolve("b"), "b");
        FileSystem disk = hadoop(table).getFileSystem(conf);
        Rights plain = Rights.of(conf, disk.getFileStatus(hadoop(joined)));
        PosixAcl.write(original, acl);
        Rights rights = Rights.of(conf, disk.getFileStatus(hadoop(original)));
        rights.giveTo(conf, hadoop(joined));
        assertThat(Rights.of(conf, disk.getFileStatus(hadoop(joined))))
                .isEqualTo(new Rights(plain.owner(), plain.group(), (short) 0640, acl));
        plain.giveTo(conf, hadoop(joined));
        assertThat(Rights.of(conf, disk.getFileStatus(hadoop(joined)))).isEqualTo(plain);
    }
}
