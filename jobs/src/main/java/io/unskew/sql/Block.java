package io.unskew.sql;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Expr;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The columns that the expressions of one SELECT can read: those of its FROM clause, then a slot for each aggregate,
 * subquery and column of an enclosing query that they mention. So a clause is bound before it is known whether the
 * query groups, and {@link Lowering} later finds each slot a place in the plan.
 */
final class Block {
    sealed interface Slot permits Aggregated, Outer, Subquery {}

    record Aggregated(AggregateCall call) implements Slot {}

    /** @param index in the enclosing block */
    record Outer(int index) implements Slot {}

    private final Scope scope;
    private final @Nullable ExprBinder enclosing;
    private final List<Slot> slots = new ArrayList<>();
    private final Map<AggregateCall, Expr> aggregates = new LinkedHashMap<>();

    Block(Scope scope, @Nullable ExprBinder enclosing) {
        this.scope = scope;
        this.enclosing = enclosing;
    }

    Scope scope() {
        return scope;
    }

    /** The binder of the clause that this block is a subquery of. */
    @Nullable
    ExprBinder enclosing() {
        return enclosing;
    }

    Map<AggregateCall, Expr> aggregates() {
        return aggregates;
    }

    Expr add(Slot slot, Type type) {
        slots.add(slot);
        return new Expr.ColumnRef(scope.width() + slots.size() - 1, type);
    }

    Expr aggregate(AggregateCall call) {
        return aggregates.computeIfAbsent(call, _ -> add(new Aggregated(call), call.type()));
    }

    /** Makes an expression of the enclosing block readable in this one. */
    Expr borrow(Expr outer) {
        return outer.substitute(column -> add(new Outer(column.index()), column.type()));
    }

    /** Returns null for anything but a bare slot. */
    @Nullable
    Slot slot(Expr expr) {
        return expr instanceof Expr.ColumnRef column && column.index() >= scope.width()
                ? slots.get(column.index() - scope.width())
                : null;
    }

    boolean uses(Expr expr, Class<? extends Slot> kind) {
        return !slots.isEmpty()
                && expr.inputs().stream()
                        .anyMatch(index -> index >= scope.width() && kind.isInstance(slots.get(index - scope.width())));
    }

    /** Renumbers a condition to read the FROM clause's columns, then those of the enclosing block. */
    Expr correlated(Expr condition) {
        return condition.substitute(column -> switch (slot(column)) {
            case null -> column;
            case Outer outer -> new Expr.ColumnRef(scope.width() + outer.index(), column.type());
            case Aggregated _, Subquery _ ->
                throw new UnskewException(
                        "a condition with both a subquery and a column of the enclosing query is not supported.");
        });
    }
}
