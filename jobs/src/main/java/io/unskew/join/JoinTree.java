package io.unskew.join;

import io.unskew.stage.Step;
import io.unskew.stage.Steps;
import java.io.Serializable;
import java.util.List;

/**
 * Joins on one key, which run in one reducer. Tags follow the order in which the tables are needed: at each pair, all of
 * the buffered side's come before the streamed side's.
 */
public sealed interface JoinTree extends Serializable {
    record Table(int tag) implements JoinTree {}

    /** @param after the filters and projections between this join and the next */
    record Pair(JoinSpec spec, JoinTree left, JoinTree right, List<Step> after) implements JoinTree {
        JoinTree side(boolean leftSide) {
            return leftSide ? left : right;
        }
    }

    default boolean contains(int tag) {
        return switch (this) {
            case Table table -> table.tag() == tag;
            case Pair pair -> pair.left().contains(tag) || pair.right().contains(tag);
        };
    }

    default int tables() {
        return this instanceof Pair pair ? pair.left().tables() + pair.right().tables() : 1;
    }

    default boolean hasCondition() {
        return this instanceof Pair pair
                && (pair.spec().hasCondition()
                        || pair.left().hasCondition()
                        || pair.right().hasCondition());
    }

    /** Whether this table's rows are part of the result, and do not just select other rows. */
    default boolean outputs(int tag) {
        if (!(this instanceof Pair pair)) {
            return true;
        }
        boolean leftSide = pair.left().contains(tag);
        return (leftSide || pair.spec().type().pairs()) && pair.side(leftSide).outputs(tag);
    }

    /** Whether a row of this table that matches nothing can reach the result. */
    default boolean keepsUnmatched(int tag) {
        if (!(this instanceof Pair pair)) {
            return true;
        }
        boolean leftSide = pair.left().contains(tag);
        return pair.spec().alone(leftSide) == JoinSpec.Alone.UNMATCHED
                && pair.side(leftSide).keepsUnmatched(tag);
    }

    /** Whether only this table's distinct keys matter, and not how often they occur. */
    default boolean needsOnlyKeys(int tag) {
        if (!(this instanceof Pair pair)) {
            return false;
        }
        boolean leftSide = pair.left().contains(tag);
        return (!leftSide && pair.right() instanceof Table && pair.spec().needsOnlyRightKeys())
                || pair.side(leftSide).needsOnlyKeys(tag);
    }

    /**
     * Whether the first slice of a key can decide alone which copied rows stand alone, when this table is salted. That
     * slice has a salted row if any slice does, which is enough as long as no condition tells such rows apart.
     */
    default boolean firstSliceDecides(int tag) {
        if (!(this instanceof Pair pair)) {
            return true;
        }
        boolean leftSide = pair.left().contains(tag);
        JoinTree salted = pair.side(leftSide);
        boolean alike = !pair.spec().hasCondition() && salted.treatsAlike(tag);
        return (alike || !pair.spec().emitsAlone(!leftSide)) && salted.firstSliceDecides(tag);
    }

    private boolean treatsAlike(int tag) {
        if (!(this instanceof Pair pair)) {
            return true;
        }
        return !pair.spec().hasCondition()
                && pair.after().stream().noneMatch(Steps.Filter.class::isInstance)
                && pair.side(pair.left().contains(tag)).treatsAlike(tag);
    }
}
