package io.unskew.profile;

import io.unskew.data.Type;
import io.unskew.expr.Casts;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import java.util.List;

/** The keys that imports leave behind. Samples and exact counts use the same conditions. */
enum KeyKind {
    NULL,
    EMPTY,
    NON_NUMERIC;

    private static final Expr FALSE = new Expr.Literal(false, Type.BOOLEAN);

    /** Returns a condition, never null, that holds when any of the columns is of this kind. */
    Expr in(List<Expr> columns) {
        return columns.stream()
                .filter(column -> this == NULL || column.type().isText())
                .map(this::of)
                .reduce((a, b) -> Functions.call("or", a, b))
                .orElse(FALSE);
    }

    private Expr of(Expr column) {
        if (this == NULL) {
            return Functions.call("isnull", column);
        }
        Expr blank = Functions.call("=", Functions.call("trim", column), new Expr.Literal("", Type.STRING));
        Expr holds = this == EMPTY
                ? blank
                : Functions.call(
                        "and", Functions.call("not", blank), Functions.call("isnull", Casts.cast(column, Type.DOUBLE)));
        return Functions.call("coalesce", holds, FALSE);
    }
}
