package io.unskew.run;

import io.unskew.job.Cluster;
import io.unskew.plan.Probe;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Lends the planner's view of the data to those who run no plan. */
public final class Probes {
    private Probes() {}

    public interface Work<T> {
        T with(Probe probe) throws IOException;
    }

    /** Whatever a sampling job wrote is gone when this returns. */
    public static <T> T with(Cluster cluster, RunOptions options, Work<T> work) throws IOException {
        try (Scratch scratch = new Scratch(cluster)) {
            return work.with(new DataProbe(cluster, options, scratch));
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }
}
