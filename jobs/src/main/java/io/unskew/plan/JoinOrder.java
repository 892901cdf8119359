package io.unskew.plan;

import io.unskew.expr.Expr;
import io.unskew.join.JoinType;
import io.unskew.table.TableScan;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Orders chains of inner joins by size, and moves semi and anti joins to the table that they filter. */
final class JoinOrder {
    private static final long GUESSED_ROW_BYTES = 100;

    private final Forest forest;
    private final ToLongFunction<TableScan> bytes;
    private final IdentityHashMap<Plan, Double> sizes = new IdentityHashMap<>();

    JoinOrder(Forest forest, ToLongFunction<TableScan> bytes) {
        this.forest = forest;
        this.bytes = bytes;
    }

    void run() {
        forest.parentsFirst().forEach(tree -> tree.plan = reorder(sinkSemiJoins(tree.plan)));
    }

    /** Returns whether this is an inner join that may change places with its neighbours. */
    static boolean isFree(Plan plan) {
        return plan instanceof Plan.Join join && join.type() == JoinType.INNER && movable(join);
    }

    private static boolean movable(Plan.Join join) {
        return join.hint() == Plan.Join.Hint.NONE
                && join.condition().conjuncts().stream().allMatch(Conditions::movesAmongJoins);
    }

    private Plan reorder(Plan plan) {
        return isFree(plan)
                ? new JoinChain(plan, this::reorder, this::size).ordered()
                : plan.with(plan.inputs().stream().map(this::reorder).toList());
    }

    private Plan sinkSemiJoins(Plan plan) {
        Plan node = plan.with(plan.inputs().stream().map(this::sinkSemiJoins).toList());
        return node instanceof Plan.Join semi && !semi.type().pairs() && movable(semi) && isFree(semi.left())
                ? sink(semi, size(semi.left())).orElse(semi)
                : node;
    }

    /** Filtering a smaller table shrinks what the joins buffer. The largest is better cut down by them first. */
    private Optional<Plan> sink(Plan.Join semi, double largest) {
        if (!isFree(semi.left())) {
            return size(semi.left()) < largest ? Optional.of(semi) : Optional.empty();
        }
        Plan.Join inner = (Plan.Join) semi.left();
        int middle = inner.left().schema().size();
        int end = middle + inner.right().schema().size();
        BitSet read = semi.condition().inputs().get(0, end);
        boolean onLeft = read.length() <= middle;
        if (!onLeft && read.nextSetBit(0) < middle) {
            return Optional.empty();
        }
        Expr condition = semi.condition()
                .renumber(column -> onLeft ? (column < end ? column : column - (end - middle)) : column - middle);
        return sink(
                        new Plan.Join(
                                semi.type(),
                                onLeft ? inner.left() : inner.right(),
                                semi.right(),
                                condition,
                                semi.hint()),
                        largest)
                .map(side -> inner.with(onLeft ? List.of(side, inner.right()) : List.of(inner.left(), side)));
    }

    /** A rough size in bytes, good for telling a table of facts from those that it looks up. */
    private double size(Plan plan) {
        Double known = sizes.get(plan);
        if (known != null) {
            return known;
        }
        Forest.Use use = forest.use(plan);
        double size = switch (plan) {
            case Plan.Scan scan -> (double) bytes.applyAsLong(scan.scan());
            case Plan.Rows rows ->
                use == null ? (double) (rows.rows().size() * GUESSED_ROW_BYTES) : size(use.tree().plan);
            case Plan.Join join -> Math.max(size(join.left()), join.type().pairs() ? size(join.right()) : 0);
            case Plan.Union union ->
                union.inputs().stream().mapToDouble(this::size).sum();
            case Plan.Aggregate aggregate -> aggregate.keys().isEmpty() ? 0 : size(aggregate.input()) / 4;
            case Plan.Limit limit -> Math.min(size(limit.input()), (double) limit.count() * GUESSED_ROW_BYTES);
            case Plan.Unary unary -> size(unary.input());
        };
        sizes.put(plan, size);
        return size;
    }
}
