package io.unskew.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.commit.Commit;
import io.unskew.commit.Journal;
import io.unskew.commit.Rewrite;
import io.unskew.commit.Rights;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.job.Cluster;
import io.unskew.job.Progress;
import io.unskew.table.DataFile;
import io.unskew.table.Destination;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import io.unskew.table.WrittenFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.util.Progressable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Merges and commits on HDFS, with its leases, ACLs and trash. */
class MergeClusterIT {
    private static final AtomicInteger CALLS_LEFT = new AtomicInteger(Integer.MAX_VALUE);
    private static final Storage TEXT = Storage.of(FormatKind.TEXT);
    private static final Schema COLUMNS = Schema.of(new Field("v", Type.STRING));

    private static MiniDFSCluster dfs;
    private static FileSystem fs;
    private static Configuration conf;

    /** HDFS as a killed client sees it: from some call on, nothing changes any more. */
    public static final class Halting extends DistributedFileSystem {
        private static void step() throws IOException {
            if (CALLS_LEFT.decrementAndGet() < 0) {
                throw new IOException("halted");
            }
        }

        @Override
        @SuppressWarnings("deprecation")
        public void rename(Path from, Path to, Options.Rename... options) throws IOException {
            step();
            super.rename(from, to, options);
        }

        @Override
        public boolean delete(Path path, boolean recursive) throws IOException {
            step();
            return super.delete(path, recursive);
        }

        @Override
        public boolean mkdirs(Path path, FsPermission permission) throws IOException {
            step();
            return super.mkdirs(path, permission);
        }

        @Override
        public FSDataOutputStream create(
                Path path,
                FsPermission permission,
                boolean overwrite,
                int buffer,
                short copies,
                long block,
                Progressable progress)
                throws IOException {
            step();
            return super.create(path, permission, overwrite, buffer, copies, block, progress);
        }
    }

    @BeforeAll
    static void start(@TempDir java.nio.file.Path folder) throws IOException {
        Configuration settings = new Configuration();
        settings.setBoolean("dfs.namenode.acls.enabled", true);
        settings.setBoolean("dfs.namenode.edits.noeditlogchannelflush", true);
        settings.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 5);
        settings.setInt("fs.trash.interval", 60);
        dfs = new MiniDFSCluster.Builder(settings, folder.toFile()).build();
        fs = dfs.getFileSystem();
        conf = new Configuration(fs.getConf());
    }

    @AfterAll
    static void stop() {
        dfs.close();
    }

    private static Path write(Path file, String row) throws IOException {
        try (FSDataOutputStream out = fs.create(file)) {
            out.writeBytes(row + "\n");
        }
        return file;
    }

    private static List<FileStatus> files(Path folder) throws IOException {
        return List.of(fs.listStatus(folder, path -> !path.getName().startsWith("_")));
    }

    private static List<String> rows(Path folder) throws IOException {
        List<String> rows = new ArrayList<>();
        for (FileStatus file : files(folder)) {
            try (InputStream in = fs.open(file.getPath())) {
                rows.addAll(new String(in.readAllBytes(), StandardCharsets.UTF_8)
                        .lines()
                        .toList());
            }
        }
        return rows;
    }

    private static Path table(String name, String... rows) throws IOException {
        Path root = fs.makeQualified(new Path("/" + name));
        for (String row : rows) {
            write(new Path(root, row), row);
        }
        return root;
    }

    private static MergeReport merge(Path root, Callable<?> beforeCommit) throws IOException {
        Progress progress = new Progress() {
            @Override
            public void note(String text) {}

            @Override
            public void phase(String name) {
                try {
                    if (name.equals("commit")) {
                        beforeCommit.call();
                    }
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }

            @Override
            public void advance(double fraction) {}
        };
        try (Cluster cluster = Cluster.connect(conf, progress)) {
            return SmallFileMerge.inPlace(
                    cluster, TableScan.all(Table.of("t", root, COLUMNS, TEXT)), MergeOptions.of(1_000));
        }
    }

    @Test
    void theJoinedFileKeepsOwnerGroupModeAndAclAndTheOriginalsGoToTheTrash() throws IOException {
        Path root = table("rights", "a", "b");
        for (FileStatus file : files(root)) {
            fs.setPermission(file.getPath(), new FsPermission("600"));
            fs.modifyAclEntries(file.getPath(), AclEntry.parseAclSpec("user:audit:r--", true));
            fs.setOwner(file.getPath(), "etl", "sales");
        }
        fs.modifyAclEntries(root, AclEntry.parseAclSpec("default:user:intern:r-x", true));
        Rights before = Rights.of(conf, files(root).getFirst());

        merge(root, () -> true);

        assertThat(rows(root)).containsExactly("a", "b");
        assertThat(files(root)).hasSize(1);
        assertThat(Rights.of(conf, files(root).getFirst())).isEqualTo(before);
        List<String> trashed = new ArrayList<>();
        RemoteIterator<LocatedFileStatus> trash = fs.listFiles(new Path(fs.getTrashRoot(root), "Current/rights"), true);
        while (trash.hasNext()) {
            trashed.add(trash.next().getPath().getName());
        }
        assertThat(trashed).containsExactly("a", "b");
    }

    @Test
    void aFileThatIsOpenOrArrivesStaysBesideTheJoinedOne() throws IOException {
        Path root = table("open", "a", "b");
        try (FSDataOutputStream open = fs.create(new Path(root, "c"))) {
            open.writeBytes("c\n");
            open.hflush();
            assertThat(merge(root, () -> write(new Path(root, "d"), "d")).recent())
                    .isEqualTo(1);
            open.writeBytes("later\n");
        }
        assertThat(rows(root)).containsExactly("c", "later", "d", "a", "b");
    }

    @Test
    void aGroupWhoseFileIsOpenedForAppendMidMergeWaitsForTheNextRun() throws IOException {
        Path root = table("grows", "a", "b");
        List<FSDataOutputStream> writer = new ArrayList<>();
        assertThat(merge(root, () -> writer.add(fs.append(new Path(root, "a")))).changed())
                .isEqualTo(2);
        try (FSDataOutputStream out = writer.getFirst()) {
            out.writeBytes("later\n");
        }
        merge(root, () -> assertThatThrownBy(() -> merge(root, () -> true)).hasMessageContaining("already merging"));
        assertThat(files(root)).hasSize(1);
        assertThat(rows(root)).containsExactly("a", "later", "b");
    }

    @Test
    void aPartitionThatIsOverwrittenKeepsItsRights() throws IOException {
        Path root = table("overwritten");
        Path partition = write(new Path(root, "ds=1/part-0"), "old").getParent();
        fs.setOwner(partition, "etl", "sales");
        fs.modifyAclEntries(partition, AclEntry.parseAclSpec("user:audit:r-x,other::---", true));
        Rights before = Rights.of(conf, fs.getFileStatus(partition));
        Table table =
                new Table("t", root, COLUMNS, Schema.of(new Field("ds", Type.STRING)), TEXT, false, null, 0, null);
        try (Commit commit =
                Commit.begin(conf, new Destination.Folder(table, Destination.Mode.OVERWRITE, List.of(), "ddl"))) {
            commit.publish(
                    List.of(
                            new WrittenFile(write(new Path(commit.staging(), "1"), "x"), "ds=1", 1, 2),
                            new WrittenFile(write(new Path(commit.staging(), "2"), "y"), "ds=2", 1, 2)),
                    List.of());
        }
        assertThat(rows(partition)).containsExactly("x");
        assertThat(rows(new Path(root, "ds=2"))).containsExactly("y");
        assertThat(Rights.of(conf, fs.getFileStatus(partition))).isEqualTo(before);
    }

    @Test
    void aHaltAtAnyCallOfTheSwapOrOfItsRecoveryKeepsEveryRowOnce() throws IOException {
        Configuration halting = new Configuration(conf);
        halting.setClass("fs.hdfs.impl", Halting.class, FileSystem.class);
        halting.setBoolean("fs.hdfs.impl.disable.cache", true);
        for (int call = 0; ; call++) {
            boolean recoveryHalted = true;
            for (int recoveryCall = 0; recoveryHalted; recoveryCall++) {
                Path root = table("halt-" + call + "-" + recoveryCall, "a", "b");
                boolean halted = haltAfter(call, () -> swap(halting, root));
                recoveryHalted = haltAfter(recoveryCall, () -> {
                    Rewrite.prepare(halting, root);
                    return root;
                });
                Rewrite.prepare(conf, root);
                assertThat(rows(root))
                        .as("halted at call %d, then at %d", call, recoveryCall)
                        .containsExactly("a", "b");
                assertThat(fs.exists(new Path(root, Journal.WORK))).isFalse();
                if (!halted) {
                    assertThat(files(root)).hasSize(1);
                    assertThat(call).isGreaterThan(10);
                    return;
                }
            }
        }
    }

    private static List<Rewrite.Group> swap(Configuration halting, Path root) throws IOException {
        List<DataFile> originals = files(root).stream()
                .map(file -> new DataFile(file.getPath(), file.getLen(), file.getModificationTime(), TEXT, List.of()))
                .toList();
        try (Rewrite rewrite = Rewrite.begin(halting, root)) {
            Path joined = write(new Path(rewrite.staging(), "joined"), "a\nb");
            return rewrite.publish(List.of(new Rewrite.Group(originals, new WrittenFile(joined, "", 2, 4))));
        }
    }

    private static boolean haltAfter(int calls, Callable<?> work) {
        CALLS_LEFT.set(calls);
        try {
            work.call();
        } catch (Exception e) {
            assertThat(CALLS_LEFT.get()).as("%s", e).isNegative();
        }
        return CALLS_LEFT.getAndSet(Integer.MAX_VALUE) < 0;
    }
}
