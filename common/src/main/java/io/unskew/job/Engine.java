package io.unskew.job;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskID;

/** Where jobs run. */
sealed interface Engine extends Closeable permits EmbeddedEngine, YarnEngine {
    Sizing sizing();

    /** The folder in which each run makes its scratch. */
    Path scratchRoot() throws IOException;

    /** Returns when the job has succeeded. Otherwise throws its first error, once its tasks have been stopped. */
    Map<TaskID, Manifest> run(JobSpec spec, Job job, Path folder) throws IOException, InterruptedException;

    /** Stops the job, if any, that a dead run submitted with this folder. */
    void stopOrphan(Path folder) throws IOException;

    /** Stops the running jobs, from any thread, and refuses further ones. */
    @Override
    void close() throws IOException;
}
