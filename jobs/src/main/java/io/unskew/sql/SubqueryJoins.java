package io.unskew.sql;

import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Aggregates;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.expr.Functions;
import io.unskew.join.JoinType;
import io.unskew.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Turns subqueries into joins with the outer rows. Columns are only added at the end, so the old ones stay put. */
final class SubqueryJoins {
    private Plan plan;

    SubqueryJoins(Plan outer) {
        plan = outer;
    }

    Plan plan() {
        return plan;
    }

    /**
     * Keeps the rows for which an IN or EXISTS is true, or false.
     *
     * @param subquery with its outer columns as positions in the plan, here and below
     */
    void keep(Subquery subquery, boolean wanted) {
        Selection rows = subquery.rows();
        if (rows.whenEmpty() != null) {
            Expr truth = value(subquery);
            plan = new Plan.Filter(plan, wanted ? truth : Functions.call("not", truth));
            return;
        }
        List<Expr> equalities = equalities(subquery);
        boolean counted = !wanted
                && equalities.size() == 1
                && Correlation.of(rows.correlation(), width(rows)).isPresent();
        List<Expr> conditions = new ArrayList<>(rows.correlation());
        for (Expr equality : equalities) {
            // Without the counts, NOT IN drops a row as soon as one comparison is not false.
            conditions.add(wanted || counted ? equality : Functions.call("coalesce", equality, Expr.Literal.TRUE));
        }
        Plan inner = conditions.isEmpty() ? new Plan.Limit(rows.plan(), 0, 1) : rows.plan();
        join(wanted ? JoinType.SEMI : JoinType.ANTI, inner, conditions);
        if (counted) {
            Expr unknown = unknown(subquery);
            plan = new Plan.Filter(plan, Functions.call("not", unknown));
        }
    }

    /** Returns the subquery's value for each row. */
    Expr value(Subquery subquery) {
        Selection rows = subquery.rows();
        List<Expr> whenEmpty = rows.whenEmpty();
        if (whenEmpty != null) {
            if (subquery.use() == Subquery.Use.EXISTS) {
                return Expr.Literal.TRUE;
            }
            List<Expr> values = onlyRow(rows, whenEmpty);
            return subquery.use() == Subquery.Use.SCALAR
                    ? values.getFirst()
                    : Expr.and(IntStream.range(0, values.size())
                            .mapToObj(
                                    i -> Functions.call("=", subquery.operands().get(i), values.get(i)))
                            .toList());
        }
        if (subquery.use() == Subquery.Use.SCALAR) {
            return scalar(rows);
        }
        if (subquery.operands().size() > 1) {
            throw new UnskewException("IN with several columns is not supported inside another expression.");
        }
        List<Expr> conditions = new ArrayList<>(rows.correlation());
        conditions.addAll(equalities(subquery));
        Correlation keys = Correlation.require(conditions, width(rows), "IN or EXISTS inside another expression");
        Expr found = positive(summarize(rows.plan(), keys, List.of(count())).getFirst());
        return subquery.use() == Subquery.Use.EXISTS
                ? found
                : Functions.call(
                        "or", found, Functions.call("and", unknown(subquery), new Expr.Literal(null, Type.BOOLEAN)));
    }

    private List<Expr> onlyRow(Selection rows, List<Expr> whenEmpty) {
        if (rows.correlation().isEmpty()) {
            return join(JoinType.INNER, rows.plan(), List.of()).subList(0, rows.width());
        }
        List<Expr> columns = join(JoinType.LEFT, rows.plan(), rows.correlation());
        Expr missing = Functions.call("isnull", columns.getLast());
        List<Expr> values = new ArrayList<>();
        for (int index = 0; index < rows.width(); index++) {
            Expr empty = Exprs.fold(whenEmpty.get(index));
            boolean isNull = empty instanceof Expr.Literal literal && literal.value() == null;
            values.add(isNull ? columns.get(index) : Functions.call("if", missing, empty, columns.get(index)));
        }
        return values;
    }

    private Expr scalar(Selection rows) {
        Correlation keys = Correlation.require(rows.correlation(), width(rows), "a subquery as a value");
        AggregateCall value =
                Aggregates.call("min", List.of(Expr.column(rows.plan().schema(), 0)), false);
        List<Expr> summary = summarize(rows.plan(), keys, List.of(count(), value));
        return Functions.call(
                "fail_if",
                Functions.call(">", summary.getFirst(), new Expr.Literal(1L, Type.BIGINT)),
                new Expr.Literal(
                        "a subquery used as a value gave more than one row. Aggregate it, or use IN.", Type.STRING),
                summary.getLast());
    }

    /** Whether an IN that found no equal value is null: the subquery has rows, and one of them or the operand is null. */
    private Expr unknown(Subquery subquery) {
        Selection rows = subquery.rows();
        Correlation keys = Correlation.require(rows.correlation(), width(rows), "IN");
        AggregateCall known =
                Aggregates.call("count", List.of(Expr.column(rows.plan().schema(), 0)), false);
        List<Expr> counts = summarize(rows.plan(), keys, List.of(count(), known));
        return Functions.call(
                "and",
                positive(counts.getFirst()),
                Functions.call(
                        "or",
                        Functions.call("isnull", subquery.operands().getFirst()),
                        Functions.call("<", counts.getLast(), counts.getFirst())));
    }

    /** Adds the aggregates of each row's partners, or nulls where it has none. */
    private List<Expr> summarize(Plan inner, Correlation keys, List<AggregateCall> calls) {
        int width = keys.inner().size() + calls.size();
        List<Expr> conditions = keys.conditions(0, width);
        Plan groups = new Plan.Aggregate(inner, keys.inner(), calls, ColumnNames.positional(width));
        return join(conditions.isEmpty() ? JoinType.INNER : JoinType.LEFT, groups, conditions)
                .subList(keys.inner().size(), width);
    }

    /** Takes conditions over the inner columns, then the outer ones. Returns the inner columns in the result. */
    private List<Expr> join(JoinType type, Plan inner, List<Expr> conditions) {
        int outerWidth = plan.schema().size();
        Schema schema = inner.schema();
        IntUnaryOperator swap = index -> index < schema.size() ? outerWidth + index : index - schema.size();
        plan = new Plan.Join(type, plan, inner, Expr.and(conditions).renumber(swap), Plan.Join.Hint.NONE);
        return Expr.columns(schema).stream()
                .map(column -> column.renumber(swap))
                .toList();
    }

    private static List<Expr> equalities(Subquery subquery) {
        Schema inner = subquery.rows().plan().schema();
        return IntStream.range(0, subquery.operands().size())
                .mapToObj(i -> Functions.call(
                        "=", subquery.operands().get(i).renumber(index -> index + inner.size()), Expr.column(inner, i)))
                .toList();
    }

    private static int width(Selection rows) {
        return rows.plan().schema().size();
    }

    private static AggregateCall count() {
        return Aggregates.call("count", List.of(), false);
    }

    private static Expr positive(Expr count) {
        Expr zero = new Expr.Literal(0L, Type.BIGINT);
        return Functions.call(">", Functions.call("coalesce", count, zero), zero);
    }
}
