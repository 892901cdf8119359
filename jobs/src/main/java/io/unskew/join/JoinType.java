package io.unskew.join;

/** Semi and anti joins give the left side's columns only; anti is NOT EXISTS. */
public enum JoinType {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI;

    /** Whether a left row with no partner is in the result. */
    public boolean keepsLeft() {
        return this == LEFT || this == FULL || this == ANTI;
    }

    /** Whether a right row with no partner is in the result. */
    public boolean keepsRight() {
        return this == RIGHT || this == FULL;
    }

    /** Whether the result is pairs of rows. */
    public boolean pairs() {
        return this != SEMI && this != ANTI;
    }
}
