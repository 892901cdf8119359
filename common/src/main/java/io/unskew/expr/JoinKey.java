package io.unskew.expr;

import io.unskew.data.Type;
import io.unskew.expr.Expr.Call;
import io.unskew.expr.Expr.Literal;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An equality between the two sides of a join, as two expressions of one type whose values are equal exactly when it
 * is true. A value that can equal nothing, such as {@code 'abc'} against a bigint, becomes null.
 *
 * @param right over the right side's own columns, numbered from 0
 * @param nullSafe whether null matches null
 */
public record JoinKey(Expr left, Expr right, boolean nullSafe) implements Serializable {
    /** Returns nothing unless the conjunct is a deterministic {@code =} or {@code <=>} between the two sides. */
    public static Optional<JoinKey> of(Expr conjunct, int leftColumns) {
        if (!(conjunct instanceof Call call)
                || !List.of("=", "<=>", "same_exactly").contains(call.function())
                || !Exprs.deterministic(call)) {
            return Optional.empty();
        }
        List<Expr> sides = call.arguments().getFirst() instanceof Call sign
                        && sign.function().equals("compare_exactly")
                ? sign.arguments()
                : call.arguments();
        for (List<Expr> pair : List.of(sides, sides.reversed())) {
            BitSet left = pair.getFirst().inputs();
            if (!left.isEmpty()
                    && left.length() <= leftColumns
                    && pair.getLast().inputs().nextSetBit(0) >= leftColumns) {
                Expr right = pair.getLast().renumber(index -> index - leftColumns);
                return Optional.of(between(
                        bare(pair.getFirst()), bare(right), !call.function().equals("=")));
            }
        }
        return Optional.empty();
    }

    private static JoinKey between(Expr left, Expr right, boolean nullSafe) {
        Type a = left.type();
        Type b = right.type();
        if (a.isText() && b.isText()) {
            boolean numeric = !nullSafe && (printedInteger(left) != null || printedInteger(right) != null);
            return numeric
                    ? new JoinKey(asPrintedInteger(left), asPrintedInteger(right), false)
                    : new JoinKey(convert(left, Type.STRING), convert(right, Type.STRING), nullSafe);
        }
        if (!Casts.isExact(a) && !Casts.isExact(b)) {
            return new JoinKey(left, right, nullSafe);
        }
        Type type = overlap(a, b);
        if (nullSafe && !(Casts.lossless(a, type) && Casts.lossless(b, type))) {
            return new JoinKey(asText(left, type), asText(right, type), true);
        }
        return new JoinKey(convert(left, type), convert(right, type), nullSafe);
    }

    /** Returns a type, as narrow as is useful, for the numbers that both sides can hold. */
    private static Type overlap(Type a, Type b) {
        if (a.isInteger() || b.isInteger()) {
            return Type.BIGINT;
        }
        if (a.isText() || b.isText() || a.equals(b)) {
            return a.isText() ? b : a;
        }
        Type both = Casts.common(a, b);
        int scale = Math.min(a.scale(), b.scale());
        int whole = Math.min(a.wholeDigits(), b.wholeDigits());
        return both.layout() == Type.Layout.LONG ? both : Type.decimal(Math.max(1, whole + scale), scale);
    }

    /** Removes casts that only made the two sides' types agree. */
    private static Expr bare(Expr side) {
        return side instanceof Call call
                        && call.function().equals("cast")
                        && Casts.lossless(call.arguments().getFirst().type(), call.type())
                ? bare(call.arguments().getFirst())
                : side;
    }

    private static Expr convert(Expr side, Type type) {
        if (side instanceof Expr.ColumnRef column && CastKernels.keepsBits(side.type(), type)) {
            return new Expr.ColumnRef(column.index(), type);
        }
        return type.isText() ? Casts.cast(side, type) : Casts.exactly(side, type);
    }

    /** Where null matches null, a value that equals nothing must stay apart from null and from the other side's. */
    private static Expr asText(Expr side, Type type) {
        Expr apart = Functions.call("concat", new Literal("not " + side.type() + " ", Type.STRING), side);
        return Functions.call("coalesce", Casts.cast(Casts.exactly(side, type), Type.STRING), apart);
    }

    /** Returns the integer of {@code CAST(integer AS STRING)}. */
    private static @Nullable Expr printedInteger(Expr side) {
        return side instanceof Call call
                        && call.function().equals("cast")
                        && call.type().equals(Type.STRING)
                        && call.arguments().getFirst().type().isInteger()
                ? call.arguments().getFirst()
                : null;
    }

    /** Text equals a printed integer only if it is one, so such keys join as numbers, and other text as null. */
    private static Expr asPrintedInteger(Expr side) {
        Expr integer = printedInteger(side);
        return integer == null
                ? new Call("integer_printed_as", List.of(side), Type.BIGINT)
                : convert(integer, Type.BIGINT);
    }
}
