package io.unskew.job;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.CryptoUtils;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.jspecify.annotations.Nullable;

/** What a mapper or reducer gets from its job, and how it answers. The same code runs embedded and on YARN. */
public final class TaskSide {
    /** Work that may fail as a mapper or reducer may. */
    public interface Body {
        void run() throws IOException, InterruptedException;
    }

    private final TaskInputOutputContext<?, ?, ?, ?> context;
    private final ManifestCommitter committer;
    private final Exchange exchange;
    // Both the id and the committer are absent under MRUnit.
    private final @Nullable TaskAttemptID id;

    private TaskSide(TaskInputOutputContext<?, ?, ?, ?> context) {
        this.context = context;
        this.committer = context.getOutputCommitter() instanceof ManifestCommitter own
                ? own
                : new ManifestCommitter(Exchange.of(context.getConfiguration()));
        this.exchange = committer.exchange();
        this.id = context.getTaskAttemptID();
    }

    public static TaskSide of(TaskInputOutputContext<?, ?, ?, ?> context) {
        return new TaskSide(context);
    }

    /** Lets a mapper or reducer run with no job around it, as under MRUnit. The folder must be local. */
    public static void prepare(Configuration conf, Serializable work, Path folder) throws IOException {
        FileExchange.create(conf, folder, work, List.of());
    }

    public <T> T work(Class<T> type) {
        try {
            return type.cast(exchange.work());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The configuration for opening files. Embedded tasks share it, so copy it before setting anything. */
    public Configuration conf() {
        return exchange.conf();
    }

    /** The bytes that this task may use for its own buffers. A job's tasks get at least {@link Cluster#taskMemory}. */
    public long memory() {
        return Sizing.granted(context.getConfiguration(), id == null ? TaskType.MAP : id.getTaskType());
    }

    /** Where to read a file of {@link JobSpec#cached}. */
    public Path cached(Path original) {
        try {
            return exchange.cached(original);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A private folder on a local disk, removed with the task or its job. */
    public java.nio.file.Path localFolder() {
        try {
            return Files.createDirectories(
                    exchange.localRoot().resolve("spill-" + attempt()), NioFileSystem.mode(Scratch.PRIVATE));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Encrypts a spill if {@code mapreduce.job.encrypted-intermediate-data} is set. */
    public OutputStream protect(OutputStream out) throws IOException {
        return CryptoUtils.isEncryptedSpillEnabled(conf())
                ? CryptoUtils.wrapIfNecessary(conf(), new FSDataOutputStream(out, null))
                : out;
    }

    /** Reads, from its start, what {@link #protect} wrote. */
    public InputStream unprotect(InputStream in) throws IOException {
        return CryptoUtils.wrapIfNecessary(conf(), in, -1);
    }

    /** Tells Hadoop that the task is alive, and throws once the job is cancelled. Cheap: call it for every batch. */
    public void progress() {
        if (exchange.cancelled()) {
            throw Cluster.cancellation();
        }
        context.progress();
    }

    /** Counts further bytes of the mapper's split as read. */
    public void advance(long inputBytes) {
        progress();
        committer.advance(inputBytes);
    }

    /** Sets the manifest that the client gets if this attempt commits. Every task must report. */
    public void report(Serializable manifest) {
        committer.report(manifest);
    }

    /** Runs the body, and hands its error to the client before Hadoop reduces it to "the job failed". */
    public void guard(Body body) throws IOException, InterruptedException {
        try {
            body.run();
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            exchange.fail(attempt(), e);
            throw e;
        }
    }

    /** Differs between any two attempts, also of different jobs, and is safe in a file name. */
    public String attempt() {
        return id == null ? "attempt" : id.toString();
    }
}
