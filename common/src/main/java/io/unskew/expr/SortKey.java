package io.unskew.expr;

import java.io.Serializable;

/** One term of an ORDER BY or SORT BY. */
public record SortKey(Expr expr, boolean descending, boolean nullsFirst) implements Serializable {
    /** With Hive's null order: last ascending, first descending. */
    public static SortKey of(Expr expr, boolean descending) {
        return new SortKey(expr, descending, descending);
    }

    public SortKey with(Expr other) {
        return new SortKey(other, descending, nullsFirst);
    }
}
