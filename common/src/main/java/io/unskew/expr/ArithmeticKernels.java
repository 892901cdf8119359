package io.unskew.expr;

import io.unskew.data.Column;
import io.unskew.data.Int128;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import java.util.ArrayList;
import java.util.List;

/** The code for the calls that {@link Arithmetic} makes. Overflow is an error, and division by zero gives null. */
final class ArithmeticKernels {
    private ArithmeticKernels() {}

    static Kernel of(Expr.Call call) {
        char operator = call.function().equals("div") ? '/' : call.function().charAt(0);
        Type type = call.type();
        if (type.isFloating()) {
            return (arguments, rows) -> floating(operator, type.kind() == Type.Kind.FLOAT, arguments, rows);
        }
        if (type.isDecimal()) {
            return DecimalArithmetic.of(call, operator);
        }
        if (operator == '/' || operator == '%') {
            return (arguments, rows) -> divide(call, operator == '%', arguments, rows);
        }
        return (arguments, rows) -> integers(call, operator, arguments, rows);
    }

    static Kernel unary(Expr.Call call) {
        if (call.function().equals("~")) {
            return new Row(call, true, row -> row.give(~row.integer(0)));
        }
        return new Row(call, true, ArithmeticKernels::negate);
    }

    static void negate(Row row) {
        if (row.type(0).isFloating()) {
            row.giveReal(-row.real(0));
            return;
        }
        Int128 value = row.unscaled(0);
        value.negate();
        if (!row.offer(value)) {
            throw row.overflow();
        }
    }

    static UnskewException overflow(Expr.Call call, Column[] arguments, int row) {
        List<String> values = new ArrayList<>();
        for (Expr argument : call.arguments()) {
            values.add(CastKernels.show(argument.type(), arguments[values.size()], row));
        }
        String wider =
                call.type().isDecimal() ? "DOUBLE" : call.type().equals(Type.BIGINT) ? "DECIMAL(38,0)" : "BIGINT";
        return new UnskewException("overflow: %s does not fit the type %s. CAST an operand AS %s."
                .formatted(SqlText.call(call.function(), values, call.type()), call.type(), wider));
    }

    private static Column integers(Expr.Call call, char operator, Column[] arguments, int rows) {
        long[] a = Kernel.longs(arguments[0]);
        long[] b = Kernel.longs(arguments[1]);
        boolean[] nulls = Kernel.anyNull(arguments, rows);
        int spareBits = switch (call.type().kind()) {
            case TINYINT -> Long.SIZE - Byte.SIZE;
            case SMALLINT -> Long.SIZE - Short.SIZE;
            case INT -> Long.SIZE - Integer.SIZE;
            default -> 0;
        };
        long[] results = new long[rows];
        for (int row = 0; row < rows; row++) {
            long x = a[row];
            long y = b[row];
            long result = switch (operator) {
                case '+' -> x + y;
                case '-' -> x - y;
                case '*' -> x * y;
                case '&' -> x & y;
                case '|' -> x | y;
                default -> x ^ y;
            };
            boolean wrapped = switch (operator) {
                case '+' -> ((x ^ result) & (y ^ result)) < 0;
                case '-' -> ((x ^ y) & (x ^ result)) < 0;
                case '*' -> Math.multiplyHigh(x, y) != result >> 63;
                default -> false;
            };
            if ((wrapped || (result << spareBits) >> spareBits != result) && (nulls == null || !nulls[row])) {
                throw overflow(call, arguments, row);
            }
            results[row] = result;
        }
        return new LongColumn(results, nulls);
    }

    private static Column divide(Expr.Call call, boolean remainder, Column[] arguments, int rows) {
        long[] a = Kernel.longs(arguments[0]);
        long[] b = Kernel.longs(arguments[1]);
        boolean[] nulls = Kernel.anyNull(arguments, rows);
        boolean[] own = null;
        long[] results = new long[rows];
        for (int row = 0; row < rows; row++) {
            long x = a[row];
            long y = b[row];
            if (y == 0) {
                own = own == null ? Kernel.ownNulls(arguments, rows) : own;
                own[row] = true;
            } else if (remainder) {
                results[row] = (x | y) >= 0 && (y & (y - 1)) == 0 ? x & (y - 1) : x % y;
            } else if (x == Long.MIN_VALUE && y == -1 && (nulls == null || !nulls[row])) {
                throw overflow(call, arguments, row);
            } else {
                results[row] = x / y;
            }
        }
        return new LongColumn(results, own == null ? nulls : own);
    }

    private static Column floating(char operator, boolean single, Column[] arguments, int rows) {
        long[] a = Kernel.longs(arguments[0]);
        long[] b = Kernel.longs(arguments[1]);
        boolean[] undefined = operator == '/' || operator == '%' ? Kernel.ownNulls(arguments, rows) : null;
        long[] results = new long[rows];
        for (int row = 0; row < rows; row++) {
            double x = Double.longBitsToDouble(a[row]);
            double y = Double.longBitsToDouble(b[row]);
            double result;
            if (undefined != null) {
                undefined[row] |= y == 0;
                result = operator == '/' ? x / y : x % y;
            } else {
                result = operator == '+' ? x + y : operator == '-' ? x - y : x * y;
            }
            results[row] = Double.doubleToRawLongBits(single ? (float) result : result);
        }
        return new LongColumn(results, undefined == null ? Kernel.anyNull(arguments, rows) : undefined);
    }
}
