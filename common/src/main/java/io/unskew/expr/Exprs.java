package io.unskew.expr;

import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.expr.Expr.Call;
import io.unskew.expr.Expr.Literal;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What planners need to know about an expression. */
public final class Exprs {
    /** Calls that may overflow an integer type, or a decimal type that already has all the digits there are. */
    private static final Set<String> OVERFLOWING =
            Set.of("+", "-", "*", "/", "div", "negative", "abs", "round", "bround", "ceil", "floor");

    private static final Set<String> REFUSING = Set.of("store", "fail_if", "repeat", "lpad", "rpad");

    private Exprs() {}

    /** Returns whether equal rows always give equal values. */
    public static boolean deterministic(Expr expr) {
        return !contains(expr, call -> call.function().equals("rand"));
    }

    /** Returns whether some row could make this an error, so that it must not see rows that a filter or join drops. */
    public static boolean canFail(Expr expr) {
        return contains(
                expr,
                call -> REFUSING.contains(call.function())
                        || (OVERFLOWING.contains(call.function())
                                && (call.type().isInteger() || call.type().precision() == Type.MAX_PRECISION)));
    }

    /**
     * Returns a condition that never fails and is true at least wherever the given one is. It can drop rows early,
     * provided that the real condition is still applied later.
     */
    public static Expr attempt(Expr condition) {
        return canFail(condition) ? new Call("attempt", List.of(condition), Type.BOOLEAN) : condition;
    }

    /** Returns the same values, with constant parts computed and decided branches removed. */
    public static Expr fold(Expr expr) {
        return Folding.fold(expr);
    }

    /** Returns HiveQL for people to read, with the schema's names for the columns. */
    public static String sql(Expr expr, Schema schema) {
        return SqlText.of(expr, schema);
    }

    /** Counts the calls, columns and literals. */
    public static int size(Expr expr) {
        int size = 1;
        if (expr instanceof Call call) {
            for (Expr argument : call.arguments()) {
                size += size(argument);
            }
        }
        return size;
    }

    /** Returns true only if the value is null whenever all of the given columns are. */
    public static boolean nullIfNull(Expr expr, BitSet columns) {
        if (!(expr instanceof Call call)) {
            return expr instanceof Expr.ColumnRef column
                    ? columns.get(column.index())
                    : ((Literal) expr).value() == null;
        }
        List<Expr> arguments = call.arguments();
        Predicate<Expr> isNull = argument -> nullIfNull(argument, columns);
        return switch (call.function()) {
            case "and", "or", "coalesce" -> arguments.stream().allMatch(isNull);
            case "in", "in_any", "between", "nullif" -> isNull.test(arguments.getFirst());
            case "case", "if" ->
                isNull.test(arguments.getLast())
                        && IntStream.range(0, arguments.size() / 2)
                                .allMatch(branch -> isNull.test(arguments.get(2 * branch + 1)));
            default ->
                Functions.definition(call.function()).strict()
                        && arguments.stream().anyMatch(isNull);
        };
    }

    /** Returns true only if the condition is false or null whenever all of the given columns are null. */
    public static boolean rejectsNulls(Expr condition, BitSet columns) {
        if (!(condition instanceof Call call)) {
            return condition instanceof Literal ? !condition.equals(Literal.TRUE) : nullIfNull(condition, columns);
        }
        List<Expr> arguments = call.arguments();
        return switch (call.function()) {
            case "and" -> arguments.stream().anyMatch(term -> rejectsNulls(term, columns));
            case "or" -> arguments.stream().allMatch(term -> rejectsNulls(term, columns));
            case "isnotnull" -> nullIfNull(arguments.getFirst(), columns);
            case "<=>" ->
                arguments.getLast() instanceof Literal literal
                        && literal.value() != null
                        && nullIfNull(arguments.getFirst(), columns);
            default -> nullIfNull(condition, columns);
        };
    }

    /** Returns whether any call passes a test, but for those inside an {@link #attempt}. */
    public static boolean contains(Expr expr, Predicate<Call> test) {
        if (!(expr instanceof Call call) || call.function().equals("attempt")) {
            return false;
        }
        for (Expr argument : call.arguments()) {
            if (contains(argument, test)) {
                return true;
            }
        }
        return test.test(call);
    }
}
