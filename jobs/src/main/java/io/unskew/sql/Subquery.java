package io.unskew.sql;

import io.unskew.expr.Expr;
import java.util.List;

/**
 * A subquery in an expression.
 *
 * @param operands the left side of IN, over the enclosing block
 */
record Subquery(Use use, Selection rows, List<Expr> operands) implements Block.Slot {
    enum Use {
        EXISTS,
        IN,
        SCALAR
    }
}
