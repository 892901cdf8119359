package io.unskew.plan;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.expr.Expr;
import io.unskew.expr.Projection;
import io.unskew.join.JoinBalance;
import io.unskew.join.JoinSpec;
import io.unskew.join.JoinTable;
import io.unskew.join.JoinTree;
import io.unskew.join.JoinType;
import io.unskew.join.ReduceSideJoin;
import io.unskew.join.Salt;
import io.unskew.shuffle.Forecast;
import io.unskew.shuffle.Sample;
import io.unskew.stage.BucketStep;
import io.unskew.stage.Source;
import io.unskew.stage.Step;
import io.unskew.stage.Steps;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans one reduce-side join: which joins share it, which table is streamed, and how hot keys are salted. */
final class ShuffleJoinPlanner {
    private final Planning planning;
    private final JoinFusion fusion;
    private final Node top;
    /** By tag. */
    private final List<Node> tables = new ArrayList<>();

    private final List<List<Expr>> keys = new ArrayList<>();
    private final List<JobPlan.Step> notes = new ArrayList<>();

    ShuffleJoinPlanner(Planning planning, JoinFusion fusion, Node top) {
        this.planning = planning;
        this.fusion = fusion;
        this.top = top;
    }

    static String name(JoinType type) {
        return type.name().toLowerCase(Locale.ROOT);
    }

    /** Turns the top join into an exchange, or into smaller parts that are still to be planned. */
    void plan(int reducers) {
        Op.Join join = (Op.Join) top.op;
        JoinTree.Pair tree = pair(top, List.of());
        List<Sample> tableSizes = tables.stream().map(planning.sizes()::of).toList();
        Sample buffered = Sizes.sum(tableSizes.subList(0, tables.size() - 1).stream());
        int buckets = planning.resources().buckets(JoinTable.memory(buffered.rows(), buffered.bytes()), reducers);
        boolean balances = planning.tuning().balance() && reducers > 1;
        boolean mayMultiply = planning.tuning().balance()
                && planning.tuning().reducers() == 0
                && Sizes.sum(tableSizes.stream()).bytes() > Sizes.TRIVIAL;
        List<Sample> samples = balances || mayMultiply ? planning.sizes().keys(tables, keys, reducers) : tableSizes;
        JoinBalance balance = new JoinBalance(tree, keys, join.spec().strict(), samples, reducers);
        int forOutput = mayMultiply
                ? planning.resources()
                        .reducers(balance.multipliedBytes(), planning.tuning().maxReducers())
                : 0;
        if (forOutput >= 2 * reducers) {
            new ShuffleJoinPlanner(planning, fusion, top).plan(forOutput);
            return;
        }
        JoinBalance.Result result = balances
                ? balance.balanced(hints(), buckets)
                : new JoinBalance.Result(balance.unbalanced(buckets), Forecast.NONE);

        List<Salt> salts = result.router().salts();
        boolean votes = !salts.stream().allMatch(salt -> tree.firstSliceDecides(salt.tag()));
        if (votes && tables.size() > 2) {
            top.op = new Op.Join(join.spec(), join.hint(), join.condition(), false);
            return;
        }
        notes.add(new JobPlan.Step(
                JobPlan.Side.REDUCE,
                "stream %s, and buffer %s"
                        .formatted(
                                tables.getLast().label(),
                                tables.subList(0, tables.size() - 1).stream()
                                        .map(Node::label)
                                        .collect(Collectors.joining(", "))),
                Double.isInfinite(Math.max(largest(top, 0), largest(top, 1)))
                        ? "a STREAMTABLE hint asks for it"
                        : tables.getLast().label() + " is the largest"));
        String name = "join " + tables.reversed().stream().map(Node::label).collect(Collectors.joining(", "));
        Function<BucketStep, Op> exchange = step -> new Op.Exchange(
                name, reducers, result.router(), step, result.forecast(), Sizes.sum(tableSizes.stream()), notes);
        top.become(
                votes
                        ? JoinVotes.counted(tree, salts, tables, top.schema, exchange)
                        : new Node(exchange.apply(new ReduceSideJoin(tree, salts, false)), tables, top.schema));
    }

    private JoinTree.Pair pair(Node node, List<Step> after) {
        Op.Join join = (Op.Join) node.op;
        boolean buffersLeft = largest(node, 0) < largest(node, 1);
        JoinTree buffered = side(node, buffersLeft ? 0 : 1);
        JoinTree streamed = side(node, buffersLeft ? 1 : 0);
        notes.add(new JobPlan.Step(
                JobPlan.Side.REDUCE,
                "reduce-side %s join on %s".formatted(name(join.spec().type()), join.condition()),
                reason(node, join)));
        return new JoinTree.Pair(
                join.spec().buffering(buffersLeft),
                buffersLeft ? buffered : streamed,
                buffersLeft ? streamed : buffered,
                after);
    }

    private String reason(Node node, Op.Join join) {
        if (fusion.leaves(node).size() > 2) {
            return "it has the same key as the join before, so they share one shuffle";
        }
        if (planning.tuning().strategy() == Tuning.Strategy.SHUFFLE) {
            return "--strategy shuffle";
        }
        String reason =
                join.spec().type() == JoinType.FULL ? "a full join cannot broadcast either side" : tooLarge(node, join);
        if (planning.tuning().strategy() == Tuning.Strategy.MAP) {
            planning.probe()
                    .note("the join on %s is shuffled despite --strategy map: %s".formatted(join.condition(), reason));
        }
        return planning.tuning().hotKeys().isEmpty() ? reason : "--hot-keys asks for salting";
    }

    private String tooLarge(Node node, Op.Join join) {
        Node small = Stream.of(0, 1)
                .filter(side -> !join.spec().emitsAlone(side == 0))
                .map(node.inputs::get)
                .min(Comparator.comparingDouble(
                        input -> planning.sizes().of(input).bytes()))
                .orElseThrow();
        Sample size = planning.sizes().of(small);
        return "broadcasting %s would not pay: it takes about %,.0f MB in memory, and %,d MB are there for all broadcasts"
                .formatted(
                        small.label(),
                        Math.ceil(JoinTable.memory(size.rows(), size.bytes()) / 1e6),
                        planning.resources().sharedMemory() / 1_000_000);
    }

    private JoinTree side(Node node, int side) {
        if (fusion.fused(node, side).isEmpty()) {
            JoinSpec spec = ((Op.Join) node.op).spec();
            tables.add(node.inputs.get(side));
            keys.add((side == 0 ? spec.left() : spec.right()).keys());
            return new JoinTree.Table(tables.size() - 1);
        }
        List<Step> between = new ArrayList<>();
        Node below = node.inputs.get(side);
        for (; below.op instanceof Op.Apply apply; below = below.input()) {
            between.addFirst(apply.step());
        }
        return pair(below, between);
    }

    /** The bytes of the largest table on one side. */
    private double largest(Node node, int side) {
        if (((Op.Join) node.op).hint() == (side == 0 ? Plan.Join.Hint.STREAM_LEFT : Plan.Join.Hint.STREAM_RIGHT)) {
            return Double.POSITIVE_INFINITY;
        }
        return fusion.fused(node, side)
                .map(below -> Math.max(largest(below, 0), largest(below, 1)))
                .orElseGet(() -> planning.sizes().of(node.inputs.get(side)).bytes());
    }

    private List<JoinBalance.Hint> hints() {
        List<JoinBalance.Hint> hints = new ArrayList<>();
        List<Type> types = Projection.types(keys.getFirst());
        for (List<Expr.Literal> key : planning.hotKeys(types.size())) {
            hints.add(new JoinBalance.Hint(Planning.values(key, types), -1, true));
        }
        for (int tag = 0; tag < tables.size(); tag++) {
            for (List<Expr.Literal> declared : skewedValues(tables.get(tag), keys.get(tag))) {
                hints.add(new JoinBalance.Hint(Planning.values(declared, types), tag, false));
            }
        }
        return hints;
    }

    /** Returns the keys that a table's SKEWED BY clause names, if the join's keys are among its columns. */
    private static List<List<Expr.Literal>> skewedValues(Node node, List<Expr> keys) {
        if (node.op instanceof Op.Apply apply && apply.step() instanceof Steps.Project(List<Expr> exprs)) {
            return skewedValues(
                    node.input(),
                    keys.stream()
                            .map(key -> key.substitute(column -> exprs.get(column.index())))
                            .toList());
        }
        if (node.op instanceof Op.Apply apply && apply.step() instanceof Steps.Filter) {
            return skewedValues(node.input(), keys);
        }
        if (!(node.op instanceof Op.Read(Dataset data) && data.source() instanceof Source.Scan(TableScan scan))) {
            return List.of();
        }
        Table.Skew skew = scan.table().skew();
        if (skew == null) {
            return List.of();
        }
        Schema skewed = new Schema(skew.columns().stream()
                .map(name -> new Field(name, Type.STRING))
                .toList());
        List<Integer> places = keys.stream()
                .map(key -> key instanceof Expr.ColumnRef column
                        ? skewed.indexOf(scan.schema().field(column.index()).name())
                        : -1)
                .toList();
        return places.contains(-1)
                ? List.of()
                : skew.values().stream()
                        .map(values -> places.stream()
                                .map(place -> new Expr.Literal(values.get(place), Type.STRING))
                                .toList())
                        .toList();
    }
}
