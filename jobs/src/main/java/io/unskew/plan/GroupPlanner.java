package io.unskew.plan;

import io.unskew.data.Block;
import io.unskew.data.KeyIndex;
import io.unskew.data.RowCodec;
import io.unskew.data.Type;
import io.unskew.expr.Expr;
import io.unskew.groupby.GroupBy;
import io.unskew.groupby.TwoPhaseGroupBy;
import io.unskew.shuffle.Forecast;
import io.unskew.shuffle.HashBuckets;
import io.unskew.shuffle.HashRouting;
import io.unskew.shuffle.KeySample;
import io.unskew.shuffle.Load;
import io.unskew.shuffle.Sample;
import io.unskew.stage.BucketStep;
import io.unskew.stage.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses between the one-phase and the two-phase group-by. */
final class GroupPlanner {
    /** A group of more than this part of a reducer's share cannot be levelled by moving other groups. */
    private static final double TOO_LARGE_A_SHARE = 0.7;
    /** A group's distinct values are counted fastest in pieces that are much smaller than this. */
    private static final double TOO_MANY_BYTES = 64 << 20;

    private final Planning planning;
    private final Node node;
    private final Op.Group group;
    private final List<GroupBy.Branch> branches;
    private final List<Type> keyTypes;

    GroupPlanner(Planning planning, Node node) {
        this.planning = planning;
        this.node = node;
        group = (Op.Group) node.op;
        branches = group.groupBy().branches();
        keyTypes = group.groupBy().keyTypes();
    }

    /** What the mappers are expected to shuffle. */
    Sample size() {
        return Sizes.sum(IntStream.range(0, branches.size()).mapToObj(this::size));
    }

    private Sample size(int branch) {
        Node input = node.inputs.get(branch);
        return group.secondPhase()
                ? planning.sizes().of(input)
                : planning.sizes().folded(input, branches.get(branch).identity().size());
    }

    /** Turns the node into an exchange, or puts the exchanges of a first phase below it. */
    void plan(int reducers) {
        Tuning tuning = planning.tuning();
        List<Integer> withValues = IntStream.range(0, branches.size())
                .filter(branch -> branches.get(branch).hasValues())
                .boxed()
                .toList();
        boolean forced = tuning.strategy() == Tuning.Strategy.TWO_PHASE
                || (tuning.strategy() != Tuning.Strategy.ONE_PHASE
                        && !planning.hotKeys(keyTypes.size()).isEmpty());
        if (group.secondPhase()) {
            int fewer = Math.min(reducers, planning.resources().reducers(size().bytes(), reducers));
            merge(TwoPhaseGroupBy.secondPhase(group.groupBy()), fewer, null, "second phase: merge each group's parts");
        } else if (!forced && (withValues.isEmpty() || reducers == 1 || !tuning.balance())) {
            merge(
                    group.groupBy().onePhase(),
                    reducers,
                    null,
                    withValues.isEmpty()
                            ? "one phase: pre-aggregation folds a hot group into a few rows"
                            : "one phase: nothing is to be balanced");
        } else {
            List<Integer> spread = withValues.isEmpty() ? List.of(0) : withValues;
            List<Node> inputs = spread.stream().map(node.inputs::get).toList();
            KeySample sample = new KeySample(
                    keyTypes,
                    List.of(),
                    planning.sizes()
                            .keys(
                                    inputs,
                                    inputs.stream()
                                            .map(input ->
                                                    Expr.columns(input.schema).subList(0, keyTypes.size()))
                                            .toList(),
                                    reducers));
            double largest = Arrays.stream(sample.keysAbove(0))
                            .mapToDouble(sample::keyRows)
                            .max()
                            .orElse(0)
                    / Math.max(1, sample.allRows());
            boolean pays = largest * reducers > TOO_LARGE_A_SHARE || largest * size().bytes() > TOO_MANY_BYTES;
            String found = "the largest group has %.1f%% of the rows".formatted(100 * largest);
            if (forced || (pays && tuning.strategy() != Tuning.Strategy.ONE_PHASE)) {
                firstPhase(spread, sample, reducers, forced ? "asked for; " + found : found);
            } else {
                merge(group.groupBy().onePhase(), reducers, sample, "one phase: " + found);
            }
        }
    }

    private void merge(BucketStep step, int mostReducers, @Nullable KeySample sample, String reason) {
        int reducers = keyTypes.isEmpty() ? 1 : mostReducers;
        int wanted = keyTypes.isEmpty() ? 1 : buckets(size(), reducers);
        HashBuckets buckets = sample == null
                ? HashBuckets.plain(reducers, wanted)
                : HashBuckets.balanced(Load.of(sample, reducers), new double[reducers], wanted);
        Forecast forecast = sample == null ? Forecast.NONE : Planning.forecast(sample, buckets, reducers, 1);
        String name = "group by " + group.keys();
        node.op = new Op.Exchange(
                name,
                reducers,
                new HashRouting(keyTypes, buckets),
                step,
                forecast,
                size(),
                List.of(new JobPlan.Step(JobPlan.Side.REDUCE, name, reason)));
    }

    private void firstPhase(List<Integer> spread, KeySample sample, int reducers, String reason) {
        Forecast whole = Planning.forecast(sample, HashBuckets.plain(reducers, reducers), reducers, reducers);
        // Each branch has every row once.
        List<Forecast.HotKey> hot = whole.hotKeys().stream()
                .map(key -> new Forecast.HotKey(key.sql(), 0, key.rows() / spread.size(), key.share(), key.slices()))
                .toList();
        double[] even = new double[reducers];
        Arrays.fill(even, sample.allRows() / reducers);
        List<Node> inputs = new ArrayList<>(node.inputs);
        for (int index : spread) {
            GroupBy.Branch branch = branches.get(index);
            TwoPhaseGroupBy.FirstPhase phase = branch.hasValues()
                    ? TwoPhaseGroupBy.byValue(branch)
                    : TwoPhaseGroupBy.bySalt(branch, hotGroups(sample, reducers));
            Node rows = inputs.get(index);
            for (Step step : phase.before()) {
                rows = rows.then(step, "salt the hot groups", Node.unnamed(phase.shuffled()));
            }
            boolean first = index == spread.getFirst();
            String action = "first phase of group by %s: spread each group by %s"
                    .formatted(group.keys(), branch.hasValues() ? "its distinct values" : "salt");
            Op exchange = new Op.Exchange(
                    "spread groups of " + group.keys(),
                    reducers,
                    new HashRouting(phase.keys(), HashBuckets.plain(reducers, buckets(size(index), reducers))),
                    phase.step(),
                    first ? new Forecast(even, whole.plain(), hot) : Forecast.NONE,
                    size(index),
                    first ? List.of(new JobPlan.Step(JobPlan.Side.REDUCE, action, reason)) : List.of());
            rows = new Node(exchange, List.of(rows), Node.unnamed(phase.shuffled()));
            for (Step step : phase.after()) {
                rows = rows.then(step, "", Node.unnamed(phase.result()));
            }
            inputs.set(index, rows);
        }
        node.op = new Op.Group(group.groupBy(), group.keys(), true);
        node.inputs = inputs;
    }

    private Block hotGroups(KeySample sample, int reducers) {
        IntStream named = planning.hotKeys(keyTypes.size()).stream()
                .mapToInt(key -> sample.number(Planning.values(key, keyTypes)));
        int[] keys = IntStream.concat(Arrays.stream(sample.keysAbove(sample.allRows() / reducers / 4)), named)
                .distinct()
                .toArray();
        return new RowCodec(keyTypes).block(sample.values(keys));
    }

    private int buckets(Sample size, int reducers) {
        return planning.resources().buckets(size.bytes() + KeyIndex.BYTES_PER_KEY / 2.0 * size.rows(), reducers);
    }
}
