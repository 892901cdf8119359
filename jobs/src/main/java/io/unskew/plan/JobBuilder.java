package io.unskew.plan;

import io.unskew.data.Type;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.shuffle.Forecast;
import io.unskew.stage.Flow;
import io.unskew.stage.Source;
import io.unskew.stage.Stage;
import io.unskew.table.TableScan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Puts into one job all that its targets need, and all that can ride along. Rows are pushed from each dataset and each
 * shuffle through every step that is ready for them, and are written out where they meet work for a later job.
 */
final class JobBuilder {
    private final Graph graph;
    private final int number;
    private final List<Node> targets;
    private final List<Node> exchanges;
    private final Set<Node> needed;
    private final Set<Node> reached = new HashSet<>();
    private final Map<Node, Flow> flows = new HashMap<>();
    private final List<Node> written = new ArrayList<>();
    private final List<Dataset> broadcasts = new ArrayList<>();
    private final List<JobPlan.Step> steps = new ArrayList<>();

    /** @param targets exchanges, broadcasts and writes whose inputs all stream */
    JobBuilder(Graph graph, List<Node> targets, int number) {
        this.graph = graph;
        this.targets = targets;
        this.number = number;
        exchanges =
                targets.stream().filter(node -> node.op instanceof Op.Exchange).toList();
        needed = new HashSet<>(new Graph(targets).nodes());
        for (Node node : graph.nodes()) {
            boolean streamsOn = node.op instanceof Op.Apply || node.op instanceof Op.Union;
            if (streamsOn ? node.inputs.stream().allMatch(input -> feeds(input, node)) : needed.contains(node)) {
                reached.add(node);
            }
        }
    }

    /** A table is read only once, for all its readers. Rows from an earlier job can wait where they are. */
    private boolean feeds(Node input, Node reader) {
        boolean canWait = input.op instanceof Op.Read(Dataset data) && !data.isTable();
        return reached.contains(input) && (!canWait || needed.contains(reader));
    }

    /** The nodes whose rows the job writes, by output. */
    List<Node> written() {
        return written;
    }

    PlannedJob build(Sizes sizes) {
        List<PlannedJob.Input> inputs = new ArrayList<>();
        for (Node node : graph.nodes()) {
            if (node.op instanceof Op.Read(Dataset data) && reached.contains(node)) {
                inputs.add(new PlannedJob.Input(data, flowFrom(node, JobPlan.Side.MAP)));
            }
        }
        List<Stage.Lane> lanes = new ArrayList<>();
        for (Node node : exchanges) {
            Op.Exchange exchange = (Op.Exchange) node.op;
            steps.addAll(exchange.notes());
            List<List<Type>> tags =
                    node.inputs.stream().map(input -> input.schema.types()).toList();
            lanes.add(new Stage.Lane(
                    exchange.reducers(),
                    exchange.routing(),
                    tags,
                    exchange.step(),
                    flowFrom(node, JobPlan.Side.REDUCE)));
        }
        List<PlannedJob.Output> outputs = written.stream().map(this::output).toList();
        double shuffleBytes = exchanges.stream()
                .mapToDouble(node -> ((Op.Exchange) node.op).size().bytes())
                .sum();
        boolean prepares = exchanges.isEmpty() && written.stream().allMatch(node -> node.op instanceof Op.Broadcast);
        return new PlannedJob(
                explain(inputs, outputs),
                inputs,
                lanes,
                outputs,
                shuffleBytes,
                needed.stream().mapToDouble(sizes::joined).max().orElse(0),
                prepares);
    }

    private Flow flowFrom(Node node, JobPlan.Side side) {
        Flow known = flows.get(node);
        if (known != null) {
            return known;
        }
        if (node.op instanceof Op.Apply apply && !apply.action().isEmpty()) {
            steps.add(new JobPlan.Step(side, apply.action(), apply.reason()));
            Optional.ofNullable(apply.broadcast()).ifPresent(broadcasts::add);
        }
        List<Flow> branches = new ArrayList<>();
        boolean neededLater = false;
        for (Graph.Reader reader : graph.readers(node)) {
            Node next = reader.node();
            switch (next.op) {
                case Op.Apply apply
                when reached.contains(next) -> branches.add(Flow.of(List.of(apply.step()), flowFrom(next, side)));
                case Op.Union _ when reached.contains(next) -> branches.add(flowFrom(next, side));
                case Op.Exchange _
                when targets.contains(next) -> branches.add(new Flow.Emit(exchanges.indexOf(next), reader.index()));
                case Op.Write _, Op.Broadcast _ -> branches.add(write(next));
                default -> neededLater = true;
            }
        }
        if (neededLater && !(node.op instanceof Op.Read)) {
            branches.add(write(node));
        }
        Flow flow = branches.size() == 1 ? branches.getFirst() : new Flow.Tee(branches);
        flows.put(node, flow);
        return flow;
    }

    private Flow write(Node node) {
        written.add(node);
        return new Flow.Write(written.size() - 1);
    }

    private PlannedJob.Output output(Node node) {
        if (node.op instanceof Op.Write(int index, String name)) {
            return new PlannedJob.Output(name, node.schema, OptionalInt.of(index));
        }
        String result = "result %d%s".formatted(number, written.size() > 1 ? "." + (written.indexOf(node) + 1) : "");
        return new PlannedJob.Output(
                node.op instanceof Op.Broadcast ? node.label() : result, node.schema, OptionalInt.empty());
    }

    private JobPlan explain(List<PlannedJob.Input> inputs, List<PlannedJob.Output> outputs) {
        List<Op.Exchange> ops =
                exchanges.stream().map(node -> (Op.Exchange) node.op).toList();
        int reducers = ops.stream().mapToInt(Op.Exchange::reducers).max().orElse(0);
        List<JobPlan.HotKey> hotKeys = exchanges.stream()
                .flatMap(node -> ((Op.Exchange) node.op)
                        .forecast().hotKeys().stream()
                                .map(key -> new JobPlan.HotKey(
                                        key.sql(),
                                        node.inputs.get(key.tag()).label(),
                                        Math.round(key.rows()),
                                        key.share(),
                                        key.slices())))
                .sorted(Comparator.comparingLong(JobPlan.HotKey::rows).reversed())
                .toList();
        String name = ops.stream().map(Op.Exchange::name).distinct().collect(Collectors.joining("; "));
        if (ops.isEmpty()) {

            String verb = targets.getFirst().op instanceof Op.Broadcast
                    ? "prepare "
                    : broadcasts.isEmpty() ? "copy " : "map-side join ";
            name = verb
                    + Stream.concat(inputs.stream().map(PlannedJob.Input::data), broadcasts.stream())
                            .map(Dataset::name)
                            .distinct()
                            .limit(4)
                            .collect(Collectors.joining(", "));
        }
        return new JobPlan(
                name,
                reducers,
                Stream.concat(inputs.stream().map(PlannedJob.Input::data), broadcasts.stream())
                        .map(JobBuilder::explain)
                        .toList(),
                outputs.stream().map(PlannedJob.Output::name).toList(),
                steps,
                hotKeys,
                total(ops, reducers, Forecast::planned),
                total(ops, reducers, Forecast::plain));
    }

    private static JobPlan.Input explain(Dataset data) {
        if (!(data.source() instanceof Source.Scan(TableScan scan))) {
            return new JobPlan.Input(data.name(), 0, 0, List.of(), 0, "");
        }
        String filter = scan.filter().equals(Expr.Literal.TRUE)
                ? ""
                : Exprs.sql(scan.filter(), scan.table().schema());
        return new JobPlan.Input(
                data.name(),
                data.files().size(),
                data.fileBytes(),
                scan.schema().names(),
                scan.table().schema().size(),
                filter);
    }

    private static List<Long> total(List<Op.Exchange> exchanges, int reducers, Function<Forecast, double[]> part) {
        List<double[]> loads = exchanges.stream()
                .map(exchange -> part.apply(exchange.forecast()))
                .filter(load -> load.length > 0)
                .toList();
        return loads.isEmpty()
                ? List.of()
                : IntStream.range(0, reducers)
                        .mapToObj(reducer -> Math.round(loads.stream()
                                .mapToDouble(load -> reducer < load.length ? load[reducer] : 0)
                                .sum()))
                        .toList();
    }
}
