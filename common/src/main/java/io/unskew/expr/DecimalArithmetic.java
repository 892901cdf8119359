package io.unskew.expr;

import io.unskew.data.Column;
import io.unskew.data.Int128;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.Consumer;

/** Arithmetic with a decimal result: in 64 bits where the type rules out overflow, else in 128, else in BigDecimal. */
final class DecimalArithmetic implements Consumer<Row> {
    private final char operator;
    private final int leftScale;
    private final int rightScale;
    /** The scale of the exact result, which the result's type may have had to cut. */
    private final int scale;

    private final Int128 result = new Int128();

    private DecimalArithmetic(Expr.Call call, char operator) {
        this.operator = operator;
        leftScale = call.arguments().getFirst().type().scale();
        rightScale = call.arguments().getLast().type().scale();
        scale = operator == '*' ? leftScale + rightScale : Math.max(leftScale, rightScale);
    }

    static Kernel of(Expr.Call call, char operator) {
        DecimalArithmetic arithmetic = new DecimalArithmetic(call, operator);
        boolean narrow = call.type().layout() == Type.Layout.LONG && operator != '/' && operator != '%';
        return narrow ? arithmetic::narrow : new Row(call, true, arithmetic);
    }

    private Column narrow(Column[] arguments, int rows) {
        long[] a = Kernel.longs(arguments[0]);
        long[] b = Kernel.longs(arguments[1]);
        long leftUnit = Int128.tenTo(scale - leftScale);
        long rightUnit = Int128.tenTo(scale - rightScale) * (operator == '-' ? -1 : 1);
        long[] results = new long[rows];
        for (int row = 0; row < rows; row++) {
            results[row] = operator == '*' ? a[row] * b[row] : a[row] * leftUnit + b[row] * rightUnit;
        }
        return new LongColumn(results, Kernel.anyNull(arguments, rows));
    }

    @Override
    public void accept(Row row) {
        int kept = row.call().type().scale();
        boolean fits;
        if (operator == '/' || operator == '%') {
            BigDecimal divisor = row.decimal(1);
            fits = divisor.signum() == 0
                    || row.offer(
                            operator == '/'
                                    ? row.decimal(0).divide(divisor, kept, RoundingMode.HALF_UP)
                                    : row.decimal(0).remainder(divisor));
        } else if (operator == '*' ? multiply(row) : add(row)) {
            result.scaleDown(scale - kept, RoundingMode.HALF_UP);
            fits = row.offer(result);
        } else {
            BigDecimal a = row.decimal(0);
            BigDecimal b = row.decimal(1);
            fits = row.offer(operator == '*' ? a.multiply(b) : operator == '+' ? a.add(b) : a.subtract(b));
        }
        if (!fits) {
            throw row.overflow();
        }
    }

    private boolean add(Row row) {
        Int128 right = row.unscaled(1);
        result.set(right.high(), right.low());
        if (operator == '-') {
            result.negate();
        }
        Int128 left = row.unscaled(0);
        return result.scaleUp(scale - rightScale)
                && left.scaleUp(scale - leftScale)
                && result.add(left.high(), left.low());
    }

    private boolean multiply(Row row) {
        Int128 left = row.unscaled(0);
        result.set(left.high(), left.low());
        Int128 right = row.unscaled(1);
        if (right.signum() < 0) {
            right.negate();
            result.negate();
        }
        return right.isLong() && result.multiply(right.low());
    }
}
