package io.unskew.expr;

import io.unskew.data.Type;
import io.unskew.data.Type.Kind;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr.Call;
import io.unskew.expr.Expr.Literal;
import java.time.LocalDateTime;
import java.util.List;

/**
 * Types a comparison. Both sides get one type, and a literal moves to the other side's type wherever that is exact.
 * Where no type holds both sides exactly, as for text and an integer, {@code compare_exactly} gives the sign of their
 * difference.
 */
public final class Comparisons {
    static final List<String> OPERATORS = List.of("=", "<=>", "!=", "<", "<=", ">", ">=");

    private Comparisons() {}

    static Expr bind(String operator, List<Expr> arguments) {
        Expr left = arguments.get(0);
        Expr right = arguments.get(1);
        if (left instanceof Literal && !(right instanceof Literal)) {
            return bind(mirror(operator), arguments.reversed());
        }
        if (right instanceof Literal literal) {
            right = moved(literal, left.type());
        }
        Type a = left.type();
        Type b = right.type();
        if (Casts.isExact(a) && b.isText()) {
            return exactly(mirror(operator), right, left);
        }
        Type type = meeting(a, b);
        if (Casts.isExact(b)
                && (a.isText() || (Casts.isExact(a) && !(Casts.lossless(a, type) && Casts.lossless(b, type))))) {
            return exactly(operator, left, right);
        }
        return new Call(operator, List.of(Casts.cast(left, type), Casts.cast(right, type)), Type.BOOLEAN);
    }

    private static Expr exactly(String operator, Expr left, Expr right) {
        if (operator.equals("<=>")) {
            return new Call("same_exactly", List.of(left, right), Type.BOOLEAN);
        }
        Expr sign = Folding.ofLiterals(new Call("compare_exactly", List.of(left, right), Type.INT));
        return new Call(operator, List.of(sign, new Literal(0L, Type.INT)), Type.BOOLEAN);
    }

    private static Type meeting(Type a, Type b) {
        if (a.equals(b) || a.kind() == Kind.VOID || b.kind() == Kind.VOID) {
            return Casts.common(a, b);
        }
        if (a.isText() && b.isText()) {
            return Type.STRING;
        }
        if (a.isText() || b.isText()) {
            Type other = a.isText() ? b : a;
            return other.isFloating() ? Type.DOUBLE : other;
        }
        if (!Casts.possible(a, b)) {
            throw new UnskewException(
                    "cannot compare %s with %s: convert one of them, or put a date in quotes".formatted(a, b));
        }
        return Casts.common(a.kind() == Kind.BOOLEAN ? Type.TINYINT : a, b.kind() == Kind.BOOLEAN ? Type.TINYINT : b);
    }

    /** Returns the literal in the given type if that changes no comparison, else as it is. */
    static Expr moved(Literal literal, Type type) {
        Type own = literal.type();
        if (own.equals(type) || type.kind() == Kind.VOID) {
            return literal;
        }
        if (literal.value() instanceof String text && type.isText()) {
            // Hive ignores a literal's trailing spaces when it meets a char.
            String compared = type.kind() == Kind.CHAR ? text.replaceFirst("(?<! ) +\\z", "") : text;
            boolean fits = type.precision() == 0 || compared.codePointCount(0, compared.length()) <= type.precision();
            return new Literal(compared, fits ? type : Type.STRING);
        }
        if (own.isText() && type.isFloating()) {
            return Casts.cast(literal, type);
        }
        if ((own.isText() || Casts.isExact(own)) && Casts.isExact(type)) {
            return Casts.exactly(literal, type) instanceof Literal moved && moved.value() != null ? moved : literal;
        }
        if (literal.value() instanceof LocalDateTime time
                && type.kind() == Kind.DATE
                && time.equals(time.toLocalDate().atStartOfDay())) {
            return Casts.cast(literal, type);
        }
        return literal;
    }

    /** The operator that gives the same answer when the operands change sides. */
    public static String mirror(String operator) {
        return switch (operator) {
            case "<" -> ">";
            case "<=" -> ">=";
            case ">" -> "<";
            case ">=" -> "<=";
            default -> operator;
        };
    }
}
