package io.unskew.job;

import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Hands Hadoop the splits that were planned, and each mapper its split. */
final class SplitInputFormat extends InputFormat<NullWritable, Split> {
    /** Bound while a job is submitted. File lists are too long for a configuration. */
    static final ScopedValue<List<Split>> PLANNED = ScopedValue.newInstance();

    @Override
    public List<InputSplit> getSplits(JobContext job) {
        return List.copyOf(PLANNED.get());
    }

    @Override
    public RecordReader<NullWritable, Split> createRecordReader(InputSplit split, TaskAttemptContext task) {
        return new SplitReader();
    }
}
