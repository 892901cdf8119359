package io.unskew.plan;

import io.unskew.shuffle.Forecast;
import io.unskew.shuffle.HashRouting;
import io.unskew.shuffle.Sample;
import io.unskew.stage.Step;
import io.unskew.stage.UnionBucket;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plans one job at a time, so that each is planned from the real output of the one before. Every shuffle that is ready
 * goes into the same job.
 */
public final class Planner {
    /** The input that a mapper gets at most, unless the user says otherwise. */
    public static final long SPLIT_BYTES = 256_000_000;

    private final Planning planning;
    private final List<Node> roots = new ArrayList<>();
    private List<Node> written = List.of();

    /** @param writes optimized */
    public Planner(List<Plan.Write> writes, Tuning tuning, Resources resources, Probe probe) {
        planning = new Planning(tuning, resources, new Sizes(probe, resources), probe);
        Lowering lowering = new Lowering(probe);
        writes.forEach(write -> roots.add(lowering.write(write, roots.size())));
        new JoinFusion(new Graph(roots)).alignKeys();
    }

    public boolean isDone() {
        return roots.isEmpty();
    }

    /** @param number what explanations call the job */
    public PlannedJob next(int number) {
        new BroadcastPlanner(planning.tuning(), planning.resources(), planning.sizes()).plan(new Graph(roots));
        List<Node> targets = ready(Op.Broadcast.class);
        if (targets.isEmpty()) {
            planShuffles();
            targets = Stream.concat(ready(Op.Exchange.class).stream(), ready(Op.Write.class).stream())
                    .toList();
        }
        JobBuilder builder = new JobBuilder(new Graph(roots), targets, number);
        PlannedJob job = builder.build(planning.sizes());
        written = builder.written();
        return job;
    }

    /** Estimates an output of the job just planned, for when it is only explained. */
    public Sample estimate(int output) {
        Node node = written.get(output);
        boolean folds = node.op instanceof Op.Apply apply && apply.step().optional();
        return folds ? Sample.ofSize(1, 1) : planning.sizes().of(node);
    }

    /** @param results by output of the job just planned; not asked for the run's own writes */
    public void completed(IntFunction<Dataset> results) {
        List<Dataset> datasets = new ArrayList<>();
        IntStream.range(0, written.size())
                .filter(output -> !roots.contains(written.get(output)))
                .forEach(output -> datasets.add(results.apply(output)));
        for (Node node : written) {
            if (!roots.remove(node)) {
                node.become(new Node(new Op.Read(datasets.removeFirst()), List.of(), node.schema));
                planning.sizes().forget(node);
            }
        }
    }

    private List<Node> ready(Class<? extends Op> kind) {
        return new Graph(roots)
                .nodes().stream()
                        .filter(node ->
                                kind.isInstance(node.op) && node.inputs.stream().allMatch(Node::streams))
                        .toList();
    }

    /** Planning one shuffle may split it into others, so this goes on until all that are ready are exchanges. */
    private void planShuffles() {
        int reducers = 0;
        while (true) {
            Graph graph = new Graph(roots);
            JoinFusion fusion = new JoinFusion(graph);
            List<Node> undecided = undecided(graph, fusion);
            if (undecided.isEmpty()) {
                return;
            }
            reducers = reducers > 0 ? reducers : reducers(undecided, fusion);
            Node node = undecided.getFirst();
            switch (node.op) {
                case Op.Join _ -> new ShuffleJoinPlanner(planning, fusion, node).plan(reducers);
                case Op.Group _ -> new GroupPlanner(planning, node).plan(reducers);
                case Op.Order _ -> new OrderPlanner(planning, node, reducers).plan();
                case Op.Gather(List<Step> steps, String action) ->
                    node.op = new Op.Exchange(
                            action,
                            1,
                            HashRouting.SINGLE,
                            new UnionBucket(List.of(List.of()), steps),
                            Forecast.NONE,
                            Sample.ofSize(1, 1),
                            List.of(new JobPlan.Step(
                                    JobPlan.Side.REDUCE, action, "few rows are left, so one reducer takes them all")));
                default -> throw new IllegalStateException("not a shuffle to plan: " + node.op);
            }
        }
    }

    private static List<Node> undecided(Graph graph, JoinFusion fusion) {
        List<Node> shuffles = graph.nodes().stream()
                .filter(node -> node.op instanceof Op.Shuffle && !(node.op instanceof Op.Exchange))
                .toList();
        Set<Node> absorbed = shuffles.stream()
                .filter(node -> node.op instanceof Op.Join)
                .flatMap(join -> Stream.of(0, 1).flatMap(side -> fusion.fused(join, side).stream()))
                .collect(Collectors.toSet());
        return shuffles.stream()
                .filter(node -> !absorbed.contains(node)
                        && shuffled(node, fusion).stream().allMatch(Node::streams))
                .toList();
    }

    private static List<Node> shuffled(Node node, JoinFusion fusion) {
        return node.op instanceof Op.Join ? fusion.leaves(node) : node.inputs;
    }

    private int reducers(List<Node> shuffles, JoinFusion fusion) {
        if (planning.tuning().reducers() > 0) {
            return planning.tuning().reducers();
        }
        double bytes = 0;
        for (Node node : shuffles) {
            bytes += switch (node.op) {
                case Op.Gather _ -> 0;
                case Op.Group _ -> new GroupPlanner(planning, node).size().bytes();
                default ->
                    Sizes.sum(shuffled(node, fusion).stream().map(planning.sizes()::of))
                            .bytes();
            };
        }
        return planning.resources().reducers(bytes, planning.tuning().maxReducers());
    }
}
