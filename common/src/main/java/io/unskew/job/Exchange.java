package io.unskew.job;

import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;

/** What passes between the client and a job's tasks: in memory when they share a JVM, and in files when they do not. */
sealed interface Exchange permits MemoryExchange, FileExchange {
    static Exchange of(Configuration conf) {
        MemoryExchange shared = MemoryExchange.find(conf);
        return shared != null ? shared : new FileExchange(conf);
    }

    Configuration conf();

    Serializable work() throws IOException;

    /** The whole split behind the one that Hadoop gave the mapper. */
    Split split(Split given);

    Path cached(Path original) throws IOException;

    /** The folder in which each attempt makes its own. */
    java.nio.file.Path localRoot();

    boolean cancelled();

    void begin(TaskAttemptContext task) throws IOException;

    void commit(TaskAttemptID attempt, Manifest manifest) throws IOException;

    /** The job has been committed or aborted. */
    void end();

    void fail(String attempt, Throwable error);
}
