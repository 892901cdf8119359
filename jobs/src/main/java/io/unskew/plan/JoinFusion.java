package io.unskew.plan;

import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.join.JoinSpec;
import io.unskew.stage.Steps;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Finds the joins that can share one shuffle. A join takes in the join below it when its keys are that join's keys, by
 * plain {@code =} and in the same form, so that every row it needs is in the same bucket already.
 */
final class JoinFusion {
    private static final int NO_KEY = -1;

    private final Graph graph;

    JoinFusion(Graph graph) {
        this.graph = graph;
    }

    /** Puts each join's keys in the order that the join below it has them. */
    void alignKeys() {
        for (Node node : graph.nodes()) {
            if (node.op instanceof Op.Join join) {
                int count = join.spec().left().keys().size();
                IntStream.range(0, 2)
                        .mapToObj(side -> positions(node, side))
                        .filter(positions -> positions.containsAll(
                                IntStream.range(0, count).boxed().toList()))
                        .findFirst()
                        .ifPresent(positions -> node.op = join.with(reordered(join.spec(), positions)));
            }
        }
    }

    private static JoinSpec reordered(JoinSpec spec, List<Integer> positions) {
        UnaryOperator<JoinSpec.Side> reorder = side -> new JoinSpec.Side(
                side.types(),
                IntStream.range(0, positions.size())
                        .mapToObj(position -> side.keys().get(positions.indexOf(position)))
                        .toList());
        return new JoinSpec(
                spec.type(),
                reorder.apply(spec.left()),
                reorder.apply(spec.right()),
                spec.strict(),
                spec.condition(),
                spec.buffersLeft());
    }

    /** Returns the join that shares this one's job on the given side. */
    Optional<Node> fused(Node join, int side) {
        List<Integer> positions = positions(join, side);
        boolean same =
                !positions.isEmpty() && IntStream.range(0, positions.size()).allMatch(i -> positions.get(i) == i);
        return same ? joinBelow(join.inputs.get(side)) : Optional.empty();
    }

    /** Returns the nodes that feed a join and all that are fused with it. */
    List<Node> leaves(Node join) {
        return IntStream.range(0, 2)
                .boxed()
                .flatMap(side -> fused(join, side).map(this::leaves).orElse(List.of(join.inputs.get(side))).stream())
                .toList();
    }

    /** For each of a side's keys, which key of the join below it is. Empty if the two cannot fuse at all. */
    private List<Integer> positions(Node node, int side) {
        Op.Join join = (Op.Join) node.op;
        List<Expr> keys = (side == 0 ? join.spec().left() : join.spec().right()).keys();
        Node input = node.inputs.get(side);
        boolean possible = join.fuses()
                && isPlain(join.spec(), keys.size())
                && joinBelow(input)
                        .filter(below -> isPlain(((Op.Join) below.op).spec(), keys.size()))
                        .isPresent();
        return possible ? keys.stream().map(key -> position(key, input)).toList() : List.of();
    }

    private static boolean isPlain(JoinSpec spec, int keys) {
        return spec.left().keys().size() == keys
                && spec.strict().size() == keys
                && Exprs.deterministic(spec.condition());
    }

    /** Looks through filters and projections that every slice of a hot key would compute alike, and nobody else reads. */
    private Optional<Node> joinBelow(Node node) {
        if (graph.readers(node).size() != 1) {
            return Optional.empty();
        }
        return switch (node.op) {
            case Op.Join _
            when node.inputs.stream().noneMatch(input -> input.op instanceof Op.Broadcast) -> Optional.of(node);
            case Op.Apply apply
            when apply.step() instanceof Steps.Filter(Expr condition) && Exprs.deterministic(condition) ->
                joinBelow(node.input());
            case Op.Apply apply
            when apply.step() instanceof Steps.Project(List<Expr> exprs)
                    && exprs.stream().allMatch(Exprs::deterministic) -> joinBelow(node.input());
            default -> Optional.empty();
        };
    }

    private int position(Expr key, Node node) {
        if (node.op instanceof Op.Apply apply) {
            return position(
                    apply.step() instanceof Steps.Project(List<Expr> exprs)
                            ? key.substitute(column -> exprs.get(column.index()))
                            : key,
                    node.input());
        }
        if (key instanceof Expr.Call call && call.function().equals("coalesce")) {
            List<Integer> positions = call.arguments().stream()
                    .map(argument -> position(argument, node))
                    .distinct()
                    .toList();
            if (positions.size() == 1 && positions.getFirst() != NO_KEY) {
                return positions.getFirst();
            }
        }
        JoinSpec spec = ((Op.Join) node.op).spec();
        int leftWidth = spec.left().types().size();
        BitSet columns = key.inputs();
        boolean onLeft = columns.length() <= leftWidth;
        boolean padded = onLeft ? spec.type().keepsRight() : spec.type().keepsLeft();
        if ((!onLeft && columns.nextSetBit(0) < leftWidth) || (padded && !Exprs.nullIfNull(key, columns))) {
            return NO_KEY;
        }
        Expr own = onLeft ? key : key.renumber(column -> column - leftWidth);
        List<Expr> keys = (onLeft ? spec.left() : spec.right()).keys();
        for (int position = 0; position < keys.size(); position++) {
            if (sameValue(keys.get(position), own)) {
                return position;
            }
        }
        int side = onLeft ? 0 : 1;
        return fused(node, side).isPresent() ? position(own, node.inputs.get(side)) : NO_KEY;
    }

    /** A bare column may be typed more widely as a key, with the same bits. */
    private static boolean sameValue(Expr a, Expr b) {
        return (a instanceof Expr.ColumnRef x && b instanceof Expr.ColumnRef y) ? x.index() == y.index() : a.equals(b);
    }
}
