package io.unskew.profile;

import io.unskew.data.Batch;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UsageException;
import io.unskew.expr.Expr;
import io.unskew.expr.JoinKey;
import io.unskew.join.JoinSpec;
import io.unskew.join.JoinTree;
import io.unskew.join.JoinType;
import io.unskew.plan.Plan;
import io.unskew.sql.Clauses;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A join of two tables, taken apart. Lists have the left table, then the right.
 *
 * @param stored by their keys as they hold them
 * @param compared by their keys as the join compares them, in one type
 * @param strict the key columns in which null matches nothing
 * @param furtherConditions whether some terms of ON or WHERE are neither a key nor a filter of one table
 */
public record Pairing(
        JoinType type, List<Keyed> stored, List<Keyed> compared, List<Integer> strict, boolean furtherConditions) {

    /** @param rows the two sources as {@link Clauses#from} binds them */
    public static Pairing of(List<Clauses.Source> sources, Plan rows) {
        List<Expr> where = new ArrayList<>();
        Plan plan = rows;
        for (; plan instanceof Plan.Unary above; plan = above.input()) {
            if (above instanceof Plan.Filter filter) {
                where.addAll(filter.condition().conjuncts());
            } else if (above instanceof Plan.Project project) {
                where.replaceAll(
                        term -> term.substitute(column -> project.exprs().get(column.index())));
            }
        }
        Plan.Join join = (Plan.Join) plan;
        join.inputs().forEach(Keyed::requireScan);
        int leftColumns = join.left().schema().size();
        List<JoinKey> keys = new ArrayList<>();
        List<Expr> on = new ArrayList<>();
        for (Expr term : join.condition().conjuncts()) {
            JoinKey.of(term, leftColumns).ifPresentOrElse(keys::add, () -> on.add(term));
        }
        if (keys.isEmpty()) {
            throw new UsageException("--on needs an equality between the two tables, or there is no key to profile");
        }
        JoinType type = join.type();
        List<Keyed> compared = new ArrayList<>();
        for (int side = 0; side < 2; side++) {
            boolean left = side == 0;
            // A term filters a table only where dropping its rows first gives the same result.
            List<Expr> filters = new ArrayList<>();
            if (!(left ? type.keepsLeft() : type.keepsRight())) {
                filters.addAll(take(on, left, leftColumns));
            }
            if (!(left ? type.keepsRight() : type.keepsLeft())) {
                filters.addAll(take(where, left, leftColumns));
            }
            Plan scan = join.inputs().get(side);
            compared.add(Keyed.of(
                    sources.get(side),
                    filters.isEmpty() ? scan : new Plan.Filter(scan, Expr.and(filters)),
                    keys.stream().map(left ? JoinKey::left : JoinKey::right).toList()));
        }
        return new Pairing(
                type,
                compared.stream().map(Pairing::asStored).toList(),
                compared,
                IntStream.range(0, keys.size())
                        .filter(index -> !keys.get(index).nullSafe())
                        .boxed()
                        .toList(),
                !on.isEmpty() || !where.isEmpty());
    }

    /** Returns the condition, over rows that start with the compared key, under which they can match nothing. */
    Expr unmatchable() {
        return KeyKind.NULL.in(
                strict.stream().map(compared.getFirst().leading()::get).toList());
    }

    /** @param value one row that starts with the compared key */
    boolean canMatch(Batch value) {
        return strict.stream().noneMatch(column -> value.column(column).isNull(0));
    }

    JoinTree tree() {
        List<JoinSpec.Side> sides = compared.stream()
                .map(side -> new JoinSpec.Side(side.rows().schema().types(), side.key()))
                .toList();
        JoinSpec spec = new JoinSpec(type, sides.getFirst(), sides.getLast(), strict, Expr.Literal.TRUE, true);
        return new JoinTree.Pair(spec, new JoinTree.Table(0), new JoinTree.Table(1), List.of());
    }

    /** Removes the terms that name only one table, and returns them over that table's own columns. */
    private static List<Expr> take(List<Expr> terms, boolean left, int leftColumns) {
        List<Expr> taken = terms.stream()
                .filter(term -> left
                        ? term.inputs().length() <= leftColumns
                        : term.inputs().nextSetBit(0) >= leftColumns)
                .toList();
        terms.removeAll(taken);
        return taken.stream()
                .map(term -> term.renumber(column -> left ? column : column - leftColumns))
                .toList();
    }

    private static Keyed asStored(Keyed side) {
        return side.by(side.key().stream()
                .map(part -> unconverted(part, side.table().schema()))
                .toList());
    }

    /** Looks behind the conversions that make two types agree, since dirty keys are null after them. */
    private static Expr unconverted(Expr part, Schema columns) {
        if (part instanceof Expr.ColumnRef column) {
            return Expr.column(columns, column.index());
        }
        if (!(part instanceof Expr.Call call) || call.arguments().isEmpty()) {
            return part;
        }
        Expr value = call.arguments().getFirst();
        boolean converts = switch (call.function()) {
            case "cast_exactly", "integer_printed_as" -> true;
            case "cast" ->
                value.type().isText()
                        || (value.type().isNumeric() && call.type().kind() == Type.Kind.DOUBLE);
            default -> false;
        };
        return converts ? unconverted(value, columns) : part;
    }
}
