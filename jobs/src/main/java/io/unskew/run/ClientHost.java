package io.unskew.run;

import io.unskew.data.Workspace;
import io.unskew.stage.Host;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** The client as the host of steps that it runs itself: those of a sample, and those that prepare a small broadcast. */
record ClientHost(Configuration conf, long memory, String attempt, Runnable onProgress) implements Host {
    ClientHost(Configuration conf, long memory, String attempt) {
        this(conf, memory, attempt, () -> {});
    }

    @Override
    public void progress() {
        onProgress.run();
    }

    @Override
    public void advance(long bytes) {}

    @Override
    public Path cached(Path original) {
        return original;
    }

    @Override
    public Workspace.Spill newSpill() {
        throw new IllegalStateException("steps that spill run only in reducers");
    }
}
