package io.unskew.sql;

import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Expr;
import io.unskew.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds the plan of one SELECT clause by clause, and rewrites its {@link Block}'s expressions to read that plan. */
final class Lowering {
    private final Block block;
    private final Map<Expr, Expr> subqueries = new HashMap<>();
    private @Nullable Map<Expr, Expr> groups;
    private Plan plan;

    Lowering(Block block) {
        this.block = block;
        plan = block.scope().plan();
    }

    Plan plan() {
        return plan;
    }

    /** Plain conditions go first, where they can reach the joins and scans below. */
    void filter(List<Expr> conditions) {
        Map<Boolean, List<Expr>> nested =
                conditions.stream().collect(Collectors.partitioningBy(term -> block.uses(term, Subquery.class)));
        keep(nested.getOrDefault(false, List.of()));
        List<Expr> rest = new ArrayList<>();
        for (Expr term : nested.getOrDefault(true, List.of())) {
            Expr tested = term;
            boolean wanted = true;
            while (tested instanceof Expr.Call call && call.function().equals("not")) {
                tested = call.arguments().getFirst();
                wanted = !wanted;
            }
            if (block.slot(tested) instanceof Subquery subquery && subquery.use() != Subquery.Use.SCALAR) {
                Subquery placed = lower(subquery);
                SubqueryJoins joins = new SubqueryJoins(plan);
                joins.keep(placed, wanted);
                plan = joins.plan();
            } else {
                rest.add(term);
            }
        }
        keep(rest);
    }

    private void keep(List<Expr> conditions) {
        if (!conditions.isEmpty()) {
            Expr condition = Expr.and(lower(conditions));
            plan = new Plan.Filter(plan, condition);
        }
    }

    /** From here on, expressions can read only these keys and the block's aggregates. */
    void group(List<Expr> keys) {
        Map<Expr, Expr> columns = new HashMap<>();
        List<Expr> lowered = new ArrayList<>();
        for (Expr key : keys) {
            if (!columns.containsKey(key)) {
                columns.put(key, new Expr.ColumnRef(lowered.size(), key.type()));
                lowered.add(lower(key));
            }
        }
        List<AggregateCall> calls = new ArrayList<>();
        block.aggregates().forEach((call, slot) -> {
            columns.put(slot, new Expr.ColumnRef(lowered.size() + calls.size(), call.type()));
            calls.add(call.with(lower(call.arguments())));
        });
        List<String> names = new ArrayList<>(ColumnNames.positional(lowered.size() + calls.size()));
        Schema input = plan.schema();
        for (int key = 0; key < lowered.size(); key++) {
            if (lowered.get(key) instanceof Expr.ColumnRef column) {
                names.set(key, input.field(column.index()).name());
            }
        }
        plan = new Plan.Aggregate(plan, lowered, calls, names);
        groups = columns;
        subqueries.clear();
    }

    List<Expr> lower(List<Expr> exprs) {
        List<Expr> lowered = new ArrayList<>();
        for (Expr expr : exprs) {
            lowered.add(lower(expr));
        }
        return lowered;
    }

    /** May extend the plan, so read {@link #plan} afterwards. */
    Expr lower(Expr expr) {
        Expr grouped = groups == null || expr instanceof Expr.Literal ? null : groups.get(expr);
        if (grouped != null) {
            return grouped;
        }
        return switch (expr) {
            case Expr.Literal literal -> literal;
            case Expr.Call call -> new Expr.Call(call.function(), lower(call.arguments()), call.type());
            case Expr.ColumnRef column -> place(column);
        };
    }

    private Expr place(Expr.ColumnRef column) {
        return switch (block.slot(column)) {
            case null -> {
                if (groups != null) {
                    throw new UnskewException(
                            "column %s is neither grouped nor aggregated. Group by it, or use max(%<s)."
                                    .formatted(block.scope().nameOf(column.index())));
                }
                yield column;
            }
            case Subquery subquery -> {
                Expr value = subqueries.get(column);
                if (value == null) {
                    Subquery placed = lower(subquery);
                    SubqueryJoins joins = new SubqueryJoins(plan);
                    value = joins.value(placed);
                    plan = joins.plan();
                    subqueries.put(column, value);
                }
                yield value;
            }
            case Block.Outer _ ->
                throw new UnskewException("a column of an enclosing query is not supported here. Use it in the WHERE"
                        + " clause of a subquery one level down, with no UNION or LIMIT.");
            case Block.Aggregated _ -> throw new UnskewException("an aggregate cannot be used here.");
        };
    }

    private Subquery lower(Subquery subquery) {
        Selection rows = subquery.rows();
        int width = rows.plan().schema().size();
        List<Expr> correlation = rows.correlation().stream()
                .map(condition -> condition.substitute(column -> column.index() < width
                        ? column
                        : lower(new Expr.ColumnRef(column.index() - width, column.type()))
                                .renumber(index -> index + width)))
                .toList();
        return new Subquery(
                subquery.use(),
                new Selection(rows.plan(), rows.width(), correlation, rows.whenEmpty()),
                lower(subquery.operands()));
    }
}
