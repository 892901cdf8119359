package io.unskew.expr;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr.Call;
import java.math.BigDecimal;
import java.util.List;

/** Types arithmetic as Hive does. The operands of a decimal result keep their own types; others take the result's. */
final class Arithmetic {
    /** Hive gives up decimal places for whole digits, but keeps this many. */
    private static final int LEAST_SCALE = 6;

    private Arithmetic() {}

    static Expr bind(String operator, List<Expr> arguments) {
        if (arguments.getFirst().type().equals(Type.DATE)
                && arguments.getLast().type().isInteger()
                && List.of("+", "-").contains(operator)) {
            return Functions.call(operator.equals("+") ? "date_add" : "date_sub", arguments);
        }
        Expr left = number(operator, arguments.get(0));
        Expr right = number(operator, arguments.get(1));
        Type type = Casts.common(left.type(), right.type());
        if (List.of("div", "&", "|", "^").contains(operator)) {
            requireInteger(operator, type);
            type = operator.equals("div") ? Type.BIGINT : type;
        } else if (type.isDecimal()) {
            return new Call(operator, List.of(left, right), decimalResult(operator, asDecimal(left), asDecimal(right)));
        } else if (operator.equals("/")) {
            type = Type.DOUBLE;
        }
        return new Call(operator, List.of(Casts.cast(left, type), Casts.cast(right, type)), type);
    }

    static Expr bindUnary(String operator, List<Expr> arguments) {
        Expr operand = number(operator, arguments.getFirst());
        if (operator.equals("~")) {
            requireInteger(operator, operand.type());
        }
        return operator.equals("positive") ? operand : new Call(operator, List.of(operand), operand.type());
    }

    /** Returns an operand as a number: text counts as a double. */
    static Expr number(String operator, Expr operand) {
        Type type = operand.type();
        if (type.isNumeric()) {
            return operand;
        }
        if (type.isText() || type.equals(Type.VOID)) {
            return Casts.cast(operand, type.isText() ? Type.DOUBLE : Type.TINYINT);
        }
        String hint = Casts.isTime(type) ? ": use an INTERVAL, date_add, datediff or unix_timestamp" : "";
        throw new UnskewException("%s needs a number, not %s%s".formatted(operator, type, hint));
    }

    private static void requireInteger(String operator, Type type) {
        if (!type.isInteger()) {
            throw new UnskewException("%s needs integers: CAST its operands AS BIGINT".formatted(operator));
        }
    }

    /** An integer literal counts with the digits that it has. */
    static Type asDecimal(Expr operand) {
        if (operand instanceof Expr.Literal literal && literal.value() instanceof Long value) {
            return Type.decimal(BigDecimal.valueOf(value).precision(), 0);
        }
        return operand.type().isDecimal()
                ? operand.type()
                : Type.decimal(operand.type().wholeDigits(), 0);
    }

    private static Type decimalResult(String operator, Type a, Type b) {
        int wholeA = a.wholeDigits();
        int wholeB = b.wholeDigits();
        int scale = Math.max(a.scale(), b.scale());
        return switch (operator) {
            case "*" -> capped(wholeA + wholeB + 1, a.scale() + b.scale());
            case "/" -> capped(wholeA + b.scale(), Math.max(LEAST_SCALE, a.scale() + b.precision() + 1));
            case "%" -> capped(Math.min(wholeA, wholeB), scale);
            default -> capped(Math.max(wholeA, wholeB) + 1, scale);
        };
    }

    static Type capped(int whole, int scale) {
        return whole + scale <= Type.MAX_PRECISION
                ? Type.decimal(whole + scale, scale)
                : Type.decimal(Type.MAX_PRECISION, Math.max(Type.MAX_PRECISION - whole, Math.min(scale, LEAST_SCALE)));
    }
}
