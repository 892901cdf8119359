package io.unskew.expr;

import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.LongColumn;
import io.unskew.data.Numeral;
import io.unskew.data.Type;
import java.util.Arrays;

/** The code for the calls that {@link Comparisons} makes. */
final class ComparisonKernels {
    private ComparisonKernels() {}

    static Kernel operator(Expr.Call call) {
        Type type = call.arguments().getFirst().type();
        // Bits 0, 1 and 2 are the results for less, equal and greater.
        int outcomes = switch (call.function()) {
            case "<" -> 0b001;
            case "<=" -> 0b011;
            case ">" -> 0b100;
            case ">=" -> 0b110;
            case "!=" -> 0b101;
            default -> 0b010;
        };
        Kernel kernel = (arguments, rows) -> new LongColumn(
                compare(type, outcomes, arguments[0], arguments[1], rows), Kernel.anyNull(arguments, rows));
        return call.function().equals("<=>") ? nullSafe(kernel, 1) : kernel;
    }

    private static long[] compare(Type type, int outcomes, Column a, Column b, int rows) {
        long[] results = new long[rows];
        if (a instanceof LongColumn x && !type.isFloating()) {
            long[] left = x.values();
            long[] right = Kernel.longs(b);
            for (int row = 0; row < rows; row++) {
                results[row] = (outcomes >> ((left[row] >= right[row] ? 1 : 0) + (left[row] > right[row] ? 1 : 0))) & 1;
            }
        } else if (a instanceof BytesColumn x
                && b instanceof BytesColumn y
                && (outcomes == 0b010 || outcomes == 0b101)) {
            for (int row = 0; row < rows; row++) {
                boolean same = Arrays.equals(
                        x.data(), x.starts()[row], x.ends()[row], y.data(), y.starts()[row], y.ends()[row]);
                results[row] = (same ? outcomes >> 1 : outcomes) & 1;
            }
        } else {
            RowOrder order = RowOrder.of(type, a, b);
            for (int row = 0; row < rows; row++) {
                results[row] = (outcomes >> (Integer.signum(order.compare(row, row)) + 1)) & 1;
            }
        }
        return results;
    }

    private static Kernel nullSafe(Kernel comparison, long whenEqual) {
        return (arguments, rows) -> {
            Column compared = comparison.apply(arguments, rows);
            long[] values = Kernel.longs(compared);
            long[] results = new long[rows];
            for (int row = 0; row < rows; row++) {
                boolean same = compared.isNull(row)
                        ? arguments[0].isNull(row) && arguments[1].isNull(row)
                        : values[row] == whenEqual;
                results[row] = same ? 1 : 0;
            }
            return new LongColumn(results, null);
        };
    }

    static Kernel sameExactly(Expr.Call call) {
        return nullSafe(compareExactly(call), 0);
    }

    static Kernel compareExactly(Expr.Call call) {
        if (!call.arguments().getFirst().type().isText()) {
            return new Row(call, true, row -> row.give(row.decimal(0).compareTo(row.decimal(1))));
        }
        Numeral numeral = new Numeral();
        int scale = call.arguments().getLast().type().scale();
        return new Row(call, true, row -> {
            int sign = numeral.compare(row.data(0), row.from(0), row.to(0), row.unscaled(1), scale);
            if (sign != Numeral.NOT_A_NUMBER) {
                row.give(sign);
            }
        });
    }

    static Kernel extreme(Expr.Call call) {
        int sign = call.function().equals("greatest") ? 1 : -1;
        return (arguments, rows) -> {
            Column best = arguments[0];
            for (int next = 1; next < arguments.length; next++) {
                RowOrder order = RowOrder.of(call.type(), arguments[next], best);
                ColumnBuilder better = new ColumnBuilder(call.type(), rows);
                for (int row = 0; row < rows; row++) {
                    better.add(Integer.signum(order.compare(row, row)) == sign ? arguments[next] : best, row);
                }
                best = better.build();
            }
            return best.withNulls(Kernel.anyNull(arguments, rows));
        };
    }
}
