package io.unskew.cluster;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.util.Progressable;

/**
 * HDFS for tasks, which holds a chosen attempt once it has written a whole output file. The test and the task talk
 * through local files.
 */
public final class HoldingFileSystem extends DistributedFileSystem {
    private static final String GATE = "test.gate";

    /** The test's side. The attempt is named by its end, such as {@code r_000001_0}. */
    record Gate(java.nio.file.Path folder, String attempt) {
        List<String> before(List<String> command) {
            return Stream.concat(
                            command.stream(),
                            Stream.of(
                                    "-Dfs.hdfs.impl=" + HoldingFileSystem.class.getName(),
                                    "-D" + GATE + "=" + folder.resolve(attempt)))
                    .toList();
        }

        boolean isHolding() {
            return Files.exists(folder.resolve(attempt + ".held"));
        }

        /** Lets the attempt go on, or fail if the text is not empty. */
        void open(String failure) throws IOException {
            Files.move(Files.writeString(folder.resolve("draft"), failure), folder.resolve(attempt + ".open"));
        }
    }

    @Override
    public FSDataOutputStream create(
            Path path,
            FsPermission permission,
            boolean overwrite,
            int bufferSize,
            short replication,
            long blockSize,
            Progressable progress)
            throws IOException {
        FSDataOutputStream out =
                super.create(path, permission, overwrite, bufferSize, replication, blockSize, progress);
        String gate = getConf().get(GATE);
        // A task's command line names its attempt.
        if (gate == null
                || !System.getProperty("sun.java.command").matches(".*YarnChild .*" + new File(gate).getName() + " .*")
                || path.getName().matches("attempt_\\w+\\.(errors|manifests)")) {
            return out;
        }
        return new FSDataOutputStream(out, null) {
            @Override
            public void close() throws IOException {
                super.close();
                hold(gate);
            }
        };
    }

    private static void hold(String gate) throws IOException {
        Files.writeString(java.nio.file.Path.of(gate + ".held"), "");
        java.nio.file.Path open = java.nio.file.Path.of(gate + ".open");
        try {
            while (!Files.exists(open)) {
                Thread.sleep(50);
            }
        } catch (InterruptedException _) {
            throw new InterruptedIOException();
        }
        String failure = Files.readString(open);
        if (!failure.isEmpty()) {
            throw new IOException(failure);
        }
    }
}
