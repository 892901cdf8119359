package io.unskew.plan;

import io.unskew.data.Block;
import io.unskew.data.RowCodec;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Expr;
import io.unskew.expr.SortKey;
import io.unskew.groupby.GroupBy;
import io.unskew.shuffle.Sample;
import io.unskew.stage.Source;
import io.unskew.stage.Steps;
import io.unskew.table.Destination;
import io.unskew.table.TableScan;
import io.unskew.table.TableWriter;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Turns plans into nodes: steps that can run anywhere, and the shuffles between them. It chooses no strategy. */
final class Lowering {
    private final Probe probe;
    private final IdentityHashMap<Plan, Node> lowered = new IdentityHashMap<>();

    Lowering(Probe probe) {
        this.probe = probe;
    }

    Node write(Plan.Write write, int index) {
        Node input = lower(write.input());
        if (!(write.destination() instanceof Destination.Folder folder)) {
            return new Node(new Op.Write(index, "the result"), List.of(input), input.schema);
        }
        List<SortKey> cluster = TableWriter.clusterKeys(folder).stream()
                .map(key -> SortKey.of(key, false))
                .toList();
        if (!cluster.isEmpty() && isOrdered(write.input())) {
            input = input.then(
                    new Steps.Sort(input.schema.types(), cluster), "bring each folder's rows together, in their order");
        } else if (!cluster.isEmpty()) {
            input = new Node(
                    new Op.Order(List.of(), cluster, "sort %s by output folder".formatted(input.label())),
                    List.of(input),
                    input.schema);
        }
        return new Node(new Op.Write(index, folder.table().name()), List.of(input), input.schema);
    }

    private static boolean isOrdered(Plan plan) {
        return switch (plan) {
            case Plan.Sort _, Plan.Distribute _, Plan.Limit _ -> true;
            case Plan.Project _, Plan.Filter _ -> isOrdered(plan.inputs().getFirst());
            default -> false;
        };
    }

    private Node lower(Plan plan) {
        Node node = lowered.get(plan);
        if (node == null) {
            node = create(plan);
            lowered.put(plan, node);
        }
        return node;
    }

    private Node create(Plan plan) {
        return switch (plan) {
            case Plan.Scan(TableScan scan) -> scan(scan);
            case Plan.Rows rows -> rows(rows);
            case Plan.Filter(Plan input, Expr condition) -> filter(lower(input), condition);
            case Plan.Project project -> lower(project.input()).project(project.exprs(), project.schema());
            case Plan.Union union ->
                new Node(
                        new Op.Union(), union.inputs().stream().map(this::lower).toList(), union.schema());
            case Plan.Join join -> new JoinLowering(join).lower(lower(join.left()), lower(join.right()));
            case Plan.Aggregate aggregate ->
                aggregate(lower(aggregate.input()), aggregate.keys(), aggregate.calls(), aggregate.schema());
            case Plan.Sort(Plan input, List<SortKey> order) ->
                OrderLowering.distribute(lower(input), List.of(), order, Plan.Distribute.ALL);
            case Plan.Distribute by ->
                OrderLowering.distribute(lower(by.input()), by.keys(), by.order(), by.limitPerKey());
            case Plan.Limit limit -> limit(limit);
            case Plan.Write _ -> throw new IllegalArgumentException("a write can only be the root of a plan");
        };
    }

    private Node scan(TableScan scan) {
        // Tasks get their files from their splits, and have no use for a long list of partitions.
        TableScan shipped = new TableScan(scan.table().withRegistered(null), scan.columns(), scan.filter());
        Dataset data = new Dataset(scan.table().name(), new Source.Scan(shipped), probe.list(scan), null, false);
        return new Node(new Op.Read(data), List.of(), scan.schema());
    }

    private static Node rows(Plan.Rows rows) {
        List<Type> types = rows.schema().types();
        Block block = new RowCodec(types).block(Values.batch(types, rows.rows()));
        Dataset data = new Dataset(
                "constants",
                new Source.Rows(types, block),
                List.of(),
                Sample.ofSize(block.rows(), block.length()),
                false);
        return new Node(new Op.Read(data), List.of(), rows.schema());
    }

    static Node filter(Node input, Expr condition) {
        return input.then(
                new Steps.Filter(condition), "filter %s by %s".formatted(input.label(), input.sql(List.of(condition))));
    }

    static Node aggregate(Node input, List<Expr> keys, List<AggregateCall> calls, Schema schema) {
        GroupBy groupBy = new GroupBy(keys, calls);
        String named = keys.isEmpty() ? "all rows" : input.sql(keys);
        List<Node> branches = new ArrayList<>();
        for (GroupBy.Branch branch : groupBy.branches()) {
            String action = branch.hasValues()
                    ? "drop repeats of %s within %s".formatted(input.sql(branch.values()), named)
                    : "pre-aggregate by " + named;
            branches.add(
                    input.then(branch.start(), "", Node.unnamed(branch.types())).then(branch.preAggregate(), action));
        }
        return new Node(new Op.Group(groupBy, named, false), branches, Schema.EMPTY)
                .then(groupBy.results(), "", schema);
    }

    /** As in Hive, a limit takes the first rows of SORT BY as if it were ORDER BY. */
    private Node limit(Plan.Limit limit) {
        long end = limit.offset() + Math.min(limit.count(), Long.MAX_VALUE - limit.offset());
        return switch (limit.input()) {
            case Plan.Sort sort -> OrderLowering.first(lower(sort.input()), sort.order(), limit.offset(), end);
            case Plan.Distribute by
            when by.limitPerKey() == Plan.Distribute.ALL ->
                OrderLowering.first(lower(by.input()), by.order(), limit.offset(), end);
            case Plan.Distribute by -> OrderLowering.first(lower(by), by.order(), limit.offset(), end);
            default -> OrderLowering.first(lower(limit.input()), List.of(), limit.offset(), end);
        };
    }
}
