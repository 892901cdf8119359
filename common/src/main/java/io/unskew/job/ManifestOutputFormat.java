package io.unskew.job;

import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Tasks write their own files, so this format only supplies the {@link ManifestCommitter}. */
final class ManifestOutputFormat extends OutputFormat<Object, Object> {
    @Override
    public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext task) {
        return new RecordWriter<>() {
            @Override
            public void write(Object key, Object value) {
                throw new IllegalStateException("a task wrote a record that no reducer will get");
            }

            @Override
            public void close(TaskAttemptContext ended) {}
        };
    }

    @Override
    public void checkOutputSpecs(JobContext job) {}

    @Override
    public OutputCommitter getOutputCommitter(TaskAttemptContext task) {
        return new ManifestCommitter(Exchange.of(task.getConfiguration()));
    }
}
