package io.unskew.expr;

import io.unskew.data.Type;
import io.unskew.data.Type.Kind;
import io.unskew.data.UnskewException;
import java.util.List;

/** Conversions between types, and the type in which two meet. */
public final class Casts {
    /** Hive promotes a number to the later of two kinds. */
    private static final List<Kind> PROMOTION =
            List.of(Kind.TINYINT, Kind.SMALLINT, Kind.INT, Kind.BIGINT, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE);

    private Casts() {}

    /** Hive's CAST. A value that does not convert or fit gives null. */
    public static Expr cast(Expr value, Type type) {
        return convert("cast", type, List.of(value));
    }

    /** Converts a value for a column of a table. A value that the column cannot hold is an error. */
    public static Expr store(Expr value, Type type, String column) {
        if (!possible(value.type(), type)) {
            throw new UnskewException("column %s has the type %s, and cannot hold a value of type %s"
                    .formatted(column, type, value.type()));
        }
        return lossless(value.type(), type)
                ? cast(value, type)
                : convert("store", type, List.of(value, new Expr.Literal(column, Type.STRING)));
    }

    /** Converts text, an integer or a decimal to the same number in an integer or decimal type, or else to null. */
    static Expr exactly(Expr value, Type type) {
        return convert("cast_exactly", type, List.of(value));
    }

    /** Returns the type for values of both types in a UNION, a CASE or a coalesce. */
    public static Type common(Type a, Type b) {
        if (a.equals(b) || b.kind() == Kind.VOID) {
            return a;
        }
        if (a.kind() == Kind.VOID) {
            return b;
        }
        if (a.isNumeric() && b.isNumeric()) {
            Type later = PROMOTION.indexOf(a.kind()) > PROMOTION.indexOf(b.kind()) ? a : b;
            int whole = Math.max(a.wholeDigits(), b.wholeDigits());
            int scale = Math.min(Math.max(a.scale(), b.scale()), Type.MAX_PRECISION - whole);
            return later.isDecimal() ? Type.decimal(whole + scale, scale) : later;
        }
        if (a.isText() && b.isText() && a.precision() > 0 && b.precision() > 0) {
            int length = Math.max(a.precision(), b.precision());
            return a.kind() == Kind.CHAR && b.kind() == Kind.CHAR ? Type.character(length) : Type.varchar(length);
        }
        if (isTime(a) && isTime(b)) {
            return Type.TIMESTAMP;
        }
        if ((a.isText() || b.isText()) && possible(a, b)) {
            return Type.STRING;
        }
        throw new UnskewException("%s and %s have no common type: CAST one of them".formatted(a, b));
    }

    static boolean possible(Type from, Type to) {
        if (from.equals(to) || from.kind() == Kind.VOID) {
            return true;
        }
        if (from.kind() == Kind.NESTED || to.kind() == Kind.NESTED || to.kind() == Kind.VOID) {
            return false;
        }
        return from.isText()
                || to.isText()
                || (isTime(from) && isTime(to))
                || ((from.isNumeric() || from.kind() == Kind.BOOLEAN) && (to.isNumeric() || to.kind() == Kind.BOOLEAN));
    }

    /** Returns whether every value keeps its meaning, so that values are equal after the cast just when they were before. */
    static boolean lossless(Type from, Type to) {
        if (from.isInteger() && to.isInteger()) {
            return PROMOTION.indexOf(from.kind()) <= PROMOTION.indexOf(to.kind());
        }
        if (isExact(from) && to.isDecimal()) {
            return from.scale() <= to.scale() && from.wholeDigits() <= to.wholeDigits();
        }
        return from.equals(to) || (from.isText() && to.kind() == Kind.STRING);
    }

    static boolean isExact(Type type) {
        return type.isInteger() || type.isDecimal();
    }

    static boolean isTime(Type type) {
        return type.kind() == Kind.DATE || type.kind() == Kind.TIMESTAMP;
    }

    private static Expr convert(String function, Type type, List<Expr> arguments) {
        Type from = arguments.getFirst().type();
        if (from.equals(type)) {
            return arguments.getFirst();
        }
        if (!possible(from, type)) {
            String hint = isTime(from) || isTime(type)
                    ? ": unix_timestamp and from_unixtime convert between times and seconds"
                    : "";
            throw new UnskewException("cannot cast %s to %s%s".formatted(from, type, hint));
        }
        return from.kind() == Kind.VOID
                ? new Expr.Literal(null, type)
                : Folding.ofLiterals(new Expr.Call(function, arguments, type));
    }
}
