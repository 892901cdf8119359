package io.unskew.sql;

import io.unskew.sql.HiveParser.ExprContext;
import io.unskew.sql.HiveParser.FilteringContext;
import io.unskew.sql.HiveParser.SelectContext;
import io.unskew.sql.HiveParser.SelectItemContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The clauses of one SELECT but for FROM, whether they come from a query or from a command's options.
 *
 * @param aggregate whether to aggregate even if nothing else asks for it
 */
record Select(
        List<SelectItemContext> items,
        boolean distinct,
        @Nullable ExprContext where,
        List<ExprContext> groupBy,
        boolean aggregate,
        @Nullable ExprContext having,
        Ordering ordering) {

    static Select of(SelectContext select, FilteringContext filtering, Ordering ordering) {
        List<ExprContext> groupBy =
                filtering.exprs() == null ? List.of() : filtering.exprs().expr();
        return new Select(
                select.selectItem(),
                select.DISTINCT() != null,
                filtering.where,
                groupBy,
                false,
                filtering.having,
                ordering);
    }

    /** With no items, a SELECT keeps every column. */
    static Select all(Ordering ordering) {
        return new Select(List.of(), false, null, List.of(), false, null, ordering);
    }

    Select unordered(boolean keepDistinct) {
        return new Select(items, distinct && keepDistinct, where, groupBy, aggregate, having, Ordering.NONE);
    }
}
