package io.unskew.stage;

import io.unskew.data.Workspace;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** The process around a task: a Hadoop task attempt, or the client when it samples or prepares a small broadcast. */
public interface Host {
    Configuration conf();

    /** The bytes for all of the task's buffers. */
    long memory();

    /** Unique to the attempt, and safe in a file name. */
    String attempt();

    void progress();

    /** Counts input bytes as read. */
    void advance(long bytes);

    /** Returns the nearest copy of a file from the distributed cache. */
    Path cached(Path original);

    Workspace.Spill newSpill() throws IOException;
}
