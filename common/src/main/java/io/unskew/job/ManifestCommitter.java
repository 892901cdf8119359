package io.unskew.job;

import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/**
 * Commits a task by publishing its manifest, and moves no data. Attempts write files under their own names, and the
 * client takes only those that a manifest lists, so a task that commits twice doubles nothing.
 */
final class ManifestCommitter extends OutputCommitter {
    private final Exchange exchange;
    private @Nullable Serializable report;
    private @Nullable SplitReader reader;

    ManifestCommitter(Exchange exchange) {
        this.exchange = exchange;
    }

    Exchange exchange() {
        return exchange;
    }

    void report(Serializable manifest) {
        report = manifest;
    }

    void attach(SplitReader splitReader) {
        reader = splitReader;
    }

    void advance(long inputBytes) {
        if (reader != null) {
            reader.advance(inputBytes);
        }
    }

    @Override
    public void setupJob(JobContext job) {}

    @Override
    public void commitJob(JobContext job) {
        exchange.end();
    }

    @Override
    public void abortJob(JobContext job, JobStatus.State state) {
        exchange.end();
    }

    @Override
    public void setupTask(TaskAttemptContext task) throws IOException {
        exchange.begin(task);
    }

    @Override
    public boolean needsTaskCommit(TaskAttemptContext task) {
        return true;
    }

    @Override
    public void commitTask(TaskAttemptContext task) throws IOException {
        long shuffled =
                task.getCounter(TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES).getValue();
        try {
            exchange.commit(
                    task.getTaskAttemptID(),
                    new Manifest(
                            report,
                            shuffled,
                            reader == null
                                    ? task.getTaskAttemptID().getTaskID().getId()
                                    : reader.getCurrentValue().index()));
        } catch (IOException | RuntimeException e) {
            exchange.fail(task.getTaskAttemptID().toString(), e);
            throw e;
        }
    }

    @Override
    public void abortTask(TaskAttemptContext task) {}

    /** A restarted application master keeps finished tasks, whose manifests are already in place. */
    @Override
    public boolean isRecoverySupported(JobContext job) {
        return true;
    }

    @Override
    public boolean isCommitJobRepeatable(JobContext job) {
        return true;
    }
}
