package io.unskew.sql;

import io.unskew.expr.Expr;
import io.unskew.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bound query, with what it says about the enclosing query taken out of its plan.
 *
 * @param plan gives the selected columns, then those that the correlation reads
 * @param width how many columns were selected
 * @param correlation conditions over the plan's columns, then those of the enclosing block
 * @param whenEmpty set for an aggregate with no GROUP BY, which has one row for every outer row: the constants that it
 *     gives where the plan has none
 */
record Selection(
        Plan plan,
        int width,
        List<Expr> correlation,
        @Nullable List<Expr> whenEmpty) {
    static Selection of(Plan plan) {
        return new Selection(plan, plan.schema().size(), List.of(), null);
    }
}
