package io.unskew.table.columnar;

import io.unskew.expr.Comparisons;
import io.unskew.expr.Expr;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Asks whether any row within some ranges can pass a filter. What it does not understand may pass. */
final class RangeFilter {
    private RangeFilter() {}

    static boolean mayMatch(Expr filter, IntFunction<ColumnRange> ranges) {
        return switch (filter) {
            case Expr.Literal literal -> Boolean.TRUE.equals(literal.value());
            case Expr.ColumnRef column -> mayCompare(ranges.apply(column.index()), "=", true);
            case Expr.Call call ->
                switch (call.function()) {
                    case "and" -> call.arguments().stream().allMatch(term -> mayMatch(term, ranges));
                    case "or" -> call.arguments().stream().anyMatch(term -> mayMatch(term, ranges));
                    case "isnull", "isnotnull", "in", "=", "<=>", "!=", "<", "<=", ">", ">=" -> mayTest(call, ranges);
                    default -> true;
                };
        };
    }

    private static boolean mayTest(Expr.Call call, IntFunction<ColumnRange> ranges) {
        List<Expr> arguments = call.arguments();
        String operator = call.function();
        if (arguments.getFirst() instanceof Expr.Literal && !operator.equals("in")) {
            arguments = arguments.reversed();
            operator = Comparisons.mirror(operator);
        }
        if (!(arguments.getFirst() instanceof Expr.ColumnRef column)) {
            return true;
        }
        ColumnRange range = ranges.apply(column.index());
        if (arguments.size() == 1) {
            return operator.equals("isnull") ? range.mayHaveNulls() : range.mayHaveValues();
        }
        for (Expr other : arguments.subList(1, arguments.size())) {
            if (!(other instanceof Expr.Literal literal) || mayCompare(range, operator, literal.value())) {
                return true;
            }
        }
        return false;
    }

    private static boolean mayCompare(ColumnRange range, String operator, @Nullable Object value) {
        if (value == null) {
            return operator.equals("<=>") && range.mayHaveNulls();
        }
        if (!range.mayHaveValues()) {
            return false;
        }
        OptionalInt fromMin = compare(range.min(), value);
        OptionalInt fromMax = compare(range.max(), value);
        if (fromMin.isEmpty() || fromMax.isEmpty()) {
            return true;
        }
        int min = fromMin.getAsInt();
        int max = fromMax.getAsInt();
        // Bounds leave out NaN, which is greater than every number.
        boolean mayBeNan = value instanceof Double;
        return switch (operator) {
            case "<" -> min < 0;
            case "<=" -> min <= 0;
            case ">" -> max > 0 || mayBeNan;
            case ">=" -> max >= 0 || mayBeNan;
            case "!=" -> min != 0 || max != 0 || mayBeNan;
            default -> min <= 0 && max >= 0;
        };
    }

    private static OptionalInt compare(@Nullable Object bound, Object value) {
        return switch (bound) {
            case byte[] bytes
            when value instanceof String text ->
                OptionalInt.of(Arrays.compareUnsigned(bytes, text.getBytes(StandardCharsets.UTF_8)));
            case byte[] bytes
            when value instanceof byte[] other -> OptionalInt.of(Arrays.compareUnsigned(bytes, other));
            case Boolean truth when value instanceof Boolean other -> OptionalInt.of(truth.compareTo(other));
            case LocalDate date when value instanceof LocalDate other -> OptionalInt.of(date.compareTo(other));
            case LocalDateTime time when value instanceof LocalDateTime other -> OptionalInt.of(time.compareTo(other));
            // Adding zero makes -0.0 equal to 0.0.
            case Double number
            when value instanceof Double other && !number.isNaN() && !other.isNaN() ->
                OptionalInt.of(Double.compare(number + 0.0, other + 0.0));
            case Number number
            when isExact(number) && isExact(value) ->
                OptionalInt.of(decimal(number).compareTo(decimal(value)));
            case null, default -> OptionalInt.empty();
        };
    }

    private static boolean isExact(Object value) {
        return value instanceof Long || value instanceof BigDecimal;
    }

    private static BigDecimal decimal(Object exact) {
        return exact instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) exact;
    }
}
