package io.unskew.join;

import io.unskew.data.Type;
import io.unskew.expr.Expr;
import java.io.Serializable;
import java.util.List;

/**
 * A join of two sides by hashing: one side is buffered, and the other is streamed past it.
 *
 * @param strict the key columns compared by {@code =}, where a null matches nothing; the rest use {@code <=>}
 * @param condition the rest of the ON clause, over the left columns and then the right ones
 */
public record JoinSpec(JoinType type, Side left, Side right, List<Integer> strict, Expr condition, boolean buffersLeft)
        implements Serializable {
    public record Side(List<Type> types, List<Expr> keys) implements Serializable {}

    /** Which of a side's rows are in the result on their own, with no partner beside them. */
    enum Alone {
        NONE,
        UNMATCHED,
        MATCHED
    }

    public boolean hasCondition() {
        return !condition.equals(Expr.Literal.TRUE);
    }

    public JoinSpec buffering(boolean leftSide) {
        return new JoinSpec(type, left, right, strict, condition, leftSide);
    }

    /** Whether one copy of each key on the right is as good as many. */
    public boolean needsOnlyRightKeys() {
        return !type.pairs() && !hasCondition();
    }

    Side buffered() {
        return buffersLeft ? left : right;
    }

    Side streamed() {
        return buffersLeft ? right : left;
    }

    Alone alone(boolean leftSide) {
        if (leftSide && type == JoinType.SEMI) {
            return Alone.MATCHED;
        }
        return (leftSide ? type.keepsLeft() : type.keepsRight()) ? Alone.UNMATCHED : Alone.NONE;
    }

    /** Whether a side's rows can be in the result on their own. Each must then be judged in one place only. */
    public boolean emitsAlone(boolean leftSide) {
        return alone(leftSide) != Alone.NONE;
    }
}
