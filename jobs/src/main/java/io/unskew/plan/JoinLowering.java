package io.unskew.plan;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.expr.JoinKey;
import io.unskew.expr.Projection;
import io.unskew.groupby.GroupBy;
import io.unskew.join.JoinSpec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** Splits a join's condition into keys and the rest. A join with no equality gets one constant key. */
final class JoinLowering {
    private static final Expr SAME_FOR_ALL = new Expr.Literal(0L, Type.BIGINT);

    private final Plan.Join join;
    private final int leftWidth;
    private final List<Expr> leftKeys = new ArrayList<>();
    private final List<Expr> rightKeys = new ArrayList<>();
    private final List<Integer> strict = new ArrayList<>();
    private final List<Expr> rest = new ArrayList<>();

    JoinLowering(Plan.Join join) {
        this.join = join;
        leftWidth = join.left().schema().size();
    }

    Node lower(Node left, Node right) {
        for (Expr conjunct : join.condition().conjuncts()) {
            Optional<Node> hoisted = withRandomKey(conjunct, left, right);
            if (hoisted.isPresent()) {
                return hoisted.get();
            }
            JoinKey.of(conjunct, leftWidth)
                    .ifPresentOrElse(key -> addKey(key.left(), key.right(), key.nullSafe()), () -> rest.add(conjunct));
        }
        if (leftKeys.isEmpty()) {
            addKey(SAME_FOR_ALL, SAME_FOR_ALL, true);
        }
        JoinSpec spec = new JoinSpec(
                join.type(),
                new JoinSpec.Side(left.schema.types(), leftKeys),
                new JoinSpec.Side(right.schema.types(), rightKeys),
                strict,
                Expr.and(rest),
                false);
        Node partner = right;
        if (spec.needsOnlyRightKeys()) {
            Schema keys = Node.unnamed(Projection.types(rightKeys));
            partner = right.project(rightKeys, keys)
                    .then(GroupBy.partialDistinct(keys.types()), "drop repeated keys of " + right.label());
            spec = new JoinSpec(
                    spec.type(),
                    spec.left(),
                    new JoinSpec.Side(keys.types(), Expr.columns(keys)),
                    strict,
                    spec.condition(),
                    false);
        }
        String condition = Exprs.sql(join.condition(), qualified(left).concat(qualified(right)));
        return new Node(new Op.Join(spec, join.hint(), condition, true), List.of(left, partner), join.schema());
    }

    private void addKey(Expr left, Expr right, boolean nullSafe) {
        if (!nullSafe) {
            strict.add(leftKeys.size());
        }
        leftKeys.add(left);
        rightKeys.add(right);
    }

    private static Schema qualified(Node side) {
        String label = side.label();
        return label.contains(" ")
                ? side.schema
                : new Schema(side.schema.fields().stream()
                        .map(field -> new Field(label + "." + field.name(), field.type()))
                        .toList());
    }

    /** A key with {@code rand()} in it, as in salting by hand, is drawn once for each row, into a column of its side. */
    private Optional<Node> withRandomKey(Expr conjunct, Node left, Node right) {
        if (!(conjunct instanceof Expr.Call call)
                || call.arguments().size() != 2
                || !Set.of("=", "<=>").contains(call.function())) {
            return Optional.empty();
        }
        for (int i = 0; i < 2; i++) {
            Expr key = call.arguments().get(i);
            BitSet other = call.arguments().get(1 - i).inputs();
            boolean onLeft = key.inputs().length() <= leftWidth && other.nextSetBit(0) >= leftWidth;
            boolean onRight =
                    key.inputs().get(0, leftWidth).isEmpty() && !other.isEmpty() && other.length() <= leftWidth;
            if (!Exprs.deterministic(key) && (onLeft || onRight)) {
                return Optional.of(hoist(call, i, onLeft, left, right));
            }
        }
        return Optional.empty();
    }

    private Node hoist(Expr.Call call, int argument, boolean onLeft, Node left, Node right) {
        Node side = onLeft ? left : right;
        Expr key = call.arguments().get(argument);
        List<Expr> columns = Stream.concat(
                        Expr.columns(side.schema).stream(),
                        Stream.of(key.renumber(column -> onLeft ? column : column - leftWidth)))
                .toList();
        Node widened = side.project(columns, side.schema.concat(Schema.of(new Field("random_key", key.type()))));
        int added = onLeft ? leftWidth : leftWidth + right.schema.size();
        IntUnaryOperator moved = column -> column < added ? column : column + 1;

        List<Expr> arguments = new ArrayList<>(
                call.arguments().stream().map(each -> each.renumber(moved)).toList());
        arguments.set(argument, new Expr.ColumnRef(added, key.type()));
        List<Expr> conjuncts = new ArrayList<>(join.condition().conjuncts().stream()
                .map(each -> each.renumber(moved))
                .toList());
        conjuncts.set(
                join.condition().conjuncts().indexOf(call), new Expr.Call(call.function(), arguments, call.type()));

        Node newLeft = onLeft ? widened : left;
        Node newRight = onLeft ? right : widened;
        Plan.Join rewritten = new Plan.Join(
                join.type(),
                new Plan.Rows(newLeft.schema, List.of()),
                new Plan.Rows(newRight.schema, List.of()),
                Expr.and(conjuncts),
                join.hint());
        List<Expr> kept = Expr.columns(join.schema()).stream()
                .map(column -> column.renumber(moved))
                .toList();
        return new JoinLowering(rewritten).lower(newLeft, newRight).project(kept, join.schema());
    }
}
