package io.unskew.profile;

import io.unskew.job.Cluster;
import io.unskew.join.JoinBalance;
import io.unskew.join.JoinTree;
import io.unskew.plan.Plan;
import io.unskew.plan.Probe;
import io.unskew.plan.Tuning;
import io.unskew.run.Probes;
import io.unskew.run.RunOptions;
import io.unskew.run.Runner;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Profiles a key or a join, and asks the join's own planner how the rows would fall on a cluster's reducers. */
public final class Profiler {
    /** Enough that skew shows as it does on a cluster. */
    public static final int REDUCERS = 200;
    /** A small table gets fewer reducers, or rounding would look like skew. */
    private static final int FEWEST_ROWS_PER_REDUCER = 100;

    private final Cluster cluster;
    private final RunOptions options;
    private final int top;
    private final int mostReducers;
    private final Runner runner;

    /**
     * @param options its count of reducers is the one to forecast for, not the one to count with
     * @param top how many keys to list
     */
    public Profiler(Cluster cluster, RunOptions options, int top) {
        this.cluster = cluster;
        this.options = options;
        this.top = top;
        mostReducers = options.tuning().reducers() > 0 ? options.tuning().reducers() : REDUCERS;
        runner = new Runner(cluster, counting());
    }

    /** Jobs that count every row, and the profile that can be had once they have run. */
    public record Count(RunOptions options, List<Plan.Write> writes, Supplier<Profile> profile) {}

    public Profile sample(Keyed table) throws IOException {
        return profile(
                table, Probes.with(cluster, options, probe -> sampling(probe).of(table)));
    }

    public Profile sample(Pairing join) throws IOException {
        return profile(
                join, Probes.with(cluster, options, probe -> sampling(probe).of(join)));
    }

    public Count count(Keyed table) {
        Counting counting = new Counting(mostReducers, top);
        Supplier<Findings> findings = counting.of(table);
        return new Count(counting(), counting.writes(), () -> profile(table, findings.get()));
    }

    public Count count(Pairing join) {
        Counting counting = new Counting(mostReducers, top);
        Supplier<Findings> findings = counting.of(join);
        return new Count(counting(), counting.writes(), () -> profile(join, findings.get()));
    }

    private Sampling sampling(Probe probe) {
        return new Sampling(probe, runner, mostReducers, top);
    }

    private RunOptions counting() {
        return new RunOptions(
                Tuning.AUTO,
                options.badRows(),
                options.maxBadRows(),
                options.maxBadShare(),
                options.targetSize(),
                0,
                options.seed());
    }

    /** A table on its own is planned as the kept side of an outer join, so that its null keys count too. */
    private Profile profile(Keyed table, Findings found) {
        List<Integer> strict = IntStream.range(0, table.key().size()).boxed().toList();
        return new Profile.OfKey(
                found.tables().getFirst(), loads(new JoinTree.Table(0), List.of(table), strict, found));
    }

    private Profile profile(Pairing join, Findings found) {
        return new Profile.OfJoin(
                join.type(),
                found.tables(),
                Objects.requireNonNull(found.matches()),
                join.furtherConditions(),
                loads(join.tree(), join.compared(), join.strict(), found));
    }

    private Profile.Loads loads(JoinTree tree, List<Keyed> tables, List<Integer> strict, Findings found) {
        long rows =
                found.tables().stream().mapToLong(table -> table.basis().rows()).sum();
        int reducers = options.tuning().reducers() > 0
                ? mostReducers
                : Math.clamp(rows / FEWEST_ROWS_PER_REDUCER, 2, REDUCERS);
        JoinBalance balance =
                new JoinBalance(tree, tables.stream().map(Keyed::key).toList(), strict, found.samples(), reducers);
        return Profile.Loads.of(balance.balanced(List.of(), reducers).forecast());
    }
}
