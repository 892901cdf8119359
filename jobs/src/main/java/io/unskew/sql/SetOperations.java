package io.unskew.sql;

import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Casts;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.join.JoinType;
import io.unskew.plan.Plan;
import io.unskew.sql.HiveParser.SetOperatorContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** UNION, INTERSECT and EXCEPT, which Hive applies from left to right. A run of unions is one flat node. */
final class SetOperations {
    private SetOperations() {}

    static Plan combine(List<Plan> terms, List<SetOperatorContext> operators) {
        List<Plan> run = new ArrayList<>(List.of(terms.getFirst()));
        // A later UNION DISTINCT removes all that an earlier one would, so only the last of a run counts.
        int distinct = 0;
        for (int index = 0; index < operators.size(); index++) {
            SetOperatorContext operator = operators.get(index);
            Plan next = terms.get(index + 1);
            int expected = terms.getFirst().schema().size();
            if (next.schema().size() != expected) {
                throw SqlException.at(
                        operator,
                        "the two sides of %s have %d and %d columns."
                                .formatted(
                                        operator.kind.getText().toUpperCase(Locale.ROOT),
                                        expected,
                                        next.schema().size()));
            }
            if (operator.UNION() != null) {
                run.add(next);
                distinct = operator.ALL() == null ? run.size() : distinct;
            } else {
                Plan left = union(run, distinct);
                run = new ArrayList<>(List.of(SqlException.blaming(operator, () -> filter(left, operator, next))));
                distinct = 0;
            }
        }
        List<Plan> last = run;
        int lastDistinct = distinct;
        return SqlException.blaming(operators.getLast(), () -> union(last, lastDistinct));
    }

    private static Plan union(List<Plan> terms, int distinct) {
        List<Plan> inputs = new ArrayList<>(terms.subList(distinct, terms.size()));
        if (distinct > 0) {
            inputs.addFirst(distinct(new Plan.Union(aligned(terms.subList(0, distinct)))));
        }
        return inputs.size() == 1 ? inputs.getFirst() : new Plan.Union(aligned(inputs));
    }

    private static Plan filter(Plan left, SetOperatorContext operator, Plan right) {
        if (operator.ALL() != null) {
            throw new UnskewException("INTERSECT ALL and EXCEPT ALL are not supported.");
        }
        List<Plan> sides = aligned(List.of(left, right));
        List<Expr> columns = Expr.columns(Scope.requireFlat(sides.getFirst()).schema());
        Expr same = Expr.and(columns.stream()
                .map(column -> Functions.call("<=>", column, column.renumber(index -> index + columns.size())))
                .toList());
        JoinType type = operator.INTERSECT() != null ? JoinType.SEMI : JoinType.ANTI;
        return distinct(new Plan.Join(type, sides.getFirst(), sides.getLast(), same, Plan.Join.Hint.NONE));
    }

    static Plan distinct(Plan rows) {
        Schema schema = Scope.requireFlat(rows).schema();
        return new Plan.Aggregate(rows, Expr.columns(schema), List.of(), schema.names());
    }

    /** Casts each column to the type that all the inputs' fit. */
    private static List<Plan> aligned(List<Plan> inputs) {
        List<Type> types =
                commonTypes(inputs.stream().map(input -> input.schema().types()).toList());
        return inputs.stream()
                .map(input -> {
                    Schema schema = input.schema();
                    return schema.types().equals(types)
                            ? input
                            : new Plan.Project(input, cast(Expr.columns(schema), types), schema.names());
                })
                .toList();
    }

    static List<Type> commonTypes(List<List<Type>> rows) {
        List<Type> types = new ArrayList<>(rows.getFirst());
        for (List<Type> row : rows) {
            for (int column = 0; column < types.size(); column++) {
                if (!types.get(column).equals(row.get(column))) {
                    types.set(column, Casts.common(types.get(column), row.get(column)));
                }
            }
        }
        return types;
    }

    static List<Expr> cast(List<Expr> values, List<Type> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> values.get(i).type().equals(types.get(i))
                        ? values.get(i)
                        : Casts.cast(values.get(i), types.get(i)))
                .toList();
    }
}
