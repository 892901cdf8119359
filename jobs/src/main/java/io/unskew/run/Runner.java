package io.unskew.run;

import io.unskew.data.KeyEncoder;
import io.unskew.job.Cluster;
import io.unskew.plan.JobPlan;
import io.unskew.plan.Plan;
import io.unskew.table.Destination;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** Runs plans: the entry point below both the commands and HiveQL. */
public final class Runner {
    private final Cluster cluster;
    private final RunOptions options;
    private int runs;

    public Runner(Cluster cluster, RunOptions options) {
        this.cluster = cluster;
        this.options = options;
    }

    /** Runs every job, and only then publishes the outputs. */
    public RunReport run(List<Plan.Write> writes) throws IOException {
        try (Scratch scratch = new Scratch(cluster);
                Outputs outputs = new Outputs(cluster, scratch)) {
            for (Plan.Write write : withKnownTargets(writes)) {
                outputs.begin(write);
            }
            return new Run(cluster, options, scratch, KeyEncoder.mix(options.seed() + runs++)).execute(writes, outputs);
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    /** Plans every job and runs none. A job that reads an earlier job's result is planned from estimates. */
    public List<JobPlan> explain(List<Plan.Write> writes) throws IOException {
        try (Scratch scratch = new Scratch(cluster)) {
            return new Run(cluster, options, scratch, options.seed()).explain(writes);
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    /** A target that is also read is a table, whatever its files are called. */
    private static List<Plan.Write> withKnownTargets(List<Plan.Write> writes) {
        Set<Path> read = new HashSet<>();
        Set<Plan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Deque<Plan> unseen = new ArrayDeque<>(writes); !unseen.isEmpty(); ) {
            Plan plan = unseen.pop();
            if (plan instanceof Plan.Scan(TableScan scan)) {
                read.add(scan.table().location());
            }
            plan.inputs().stream().filter(seen::add).forEach(unseen::push);
        }
        return writes.stream()
                .map(write -> write.destination() instanceof Destination.Folder folder
                                && read.contains(folder.table().location())
                        ? new Plan.Write(write.input(), folder.asKnown())
                        : write)
                .toList();
    }
}
