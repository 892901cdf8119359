package io.unskew.job;

import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;
import org.jspecify.annotations.Nullable;

/** Gives a mapper its split as one record, and Hadoop the share of it that has been read. */
final class SplitReader extends RecordReader<NullWritable, Split> {
    private Split split = new Split();
    private @Nullable TaskInputOutputContext<?, ?, ?, ?> context;
    private long length;
    private long read;
    private boolean given;

    @Override
    public void initialize(InputSplit received, TaskAttemptContext task) {
        context = (TaskInputOutputContext<?, ?, ?, ?>) task;
        ManifestCommitter committer = (ManifestCommitter) context.getOutputCommitter();
        committer.attach(this);
        split = committer.exchange().split((Split) received);
        length = split.getLength();
    }

    /** Hadoop takes a mapper's progress only when asked for a record. Without it, every mapper looks like a straggler. */
    synchronized void advance(long bytes) {
        read += bytes;
        if (given && context != null) {
            try {
                context.nextKeyValue();
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException("asking past the only record does no I/O", e);
            }
        }
    }

    @Override
    public boolean nextKeyValue() {
        boolean first = !given;
        given = true;
        return first;
    }

    @Override
    public NullWritable getCurrentKey() {
        return NullWritable.get();
    }

    @Override
    public Split getCurrentValue() {
        return split;
    }

    @Override
    public float getProgress() {
        return Math.min(1, (float) read / Math.max(1, length));
    }

    @Override
    public void close() {}
}
