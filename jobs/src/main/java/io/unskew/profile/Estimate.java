package io.unskew.profile;

/** A count, and the range that holds it. The three are equal when it was counted. */
public record Estimate(double value, double low, double high) {
    static Estimate exactly(double count) {
        return new Estimate(count, count, count);
    }

    public boolean certain() {
        return low == high;
    }
}
