package io.unskew.sql;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.expr.JoinKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A subquery's correlation as keys to group it by: at most one group then matches an outer row.
 *
 * @param inner the keys, over the subquery's rows
 * @param outer what each must equal, over the outer rows
 * @param operators {@code =} or {@code <=>} for each key
 * @param guards the conditions that read the outer row alone
 */
record Correlation(List<Expr> inner, List<Expr> outer, List<String> operators, List<Expr> guards) {
    /**
     * Returns nothing if a condition is not an equality.
     *
     * @param conditions over {@code width} inner columns, then the outer ones
     */
    static Optional<Correlation> of(List<Expr> conditions, int width) {
        Correlation keys = new Correlation(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Expr condition : conditions) {
            BitSet inputs = condition.inputs();
            if (inputs.get(0, width).isEmpty()) {
                keys.guards.add(condition.renumber(index -> index - width));
                continue;
            }
            Optional<JoinKey> key = JoinKey.of(condition, width);
            if (key.isEmpty()) {
                return Optional.empty();
            }
            // A join key may relabel a column's type, which is only safe inside a join.
            Map<Integer, Type> types = new HashMap<>();
            condition.substitute(column -> {
                types.put(column.index(), column.type());
                return column;
            });
            keys.inner.add(relabelled(key.get().left(), types, 0));
            keys.outer.add(relabelled(key.get().right(), types, width));
            keys.operators.add(key.get().nullSafe() ? "<=>" : "=");
        }
        return Optional.of(keys);
    }

    static Correlation require(List<Expr> conditions, int width, String subject) {
        return of(conditions, width)
                .orElseThrow(() -> new UnskewException(
                        subject + " is not supported with a correlation other than equality. Write it as a join."));
    }

    private static Expr relabelled(Expr key, Map<Integer, Type> types, int offset) {
        return key instanceof Expr.ColumnRef(int index, Type type)
                ? new Expr.ColumnRef(index, types.getOrDefault(index + offset, type))
                : key;
    }

    /** Returns the conditions over {@code width} grouped columns, with the keys at {@code first}, then the outer ones. */
    List<Expr> conditions(int first, int width) {
        List<Expr> conditions = new ArrayList<>();
        for (int key = 0; key < inner.size(); key++) {
            Expr column = new Expr.ColumnRef(first + key, inner.get(key).type());
            conditions.add(
                    Functions.call(operators.get(key), column, outer.get(key).renumber(index -> index + width)));
        }
        guards.forEach(guard -> conditions.add(guard.renumber(index -> index + width)));
        return conditions;
    }
}
