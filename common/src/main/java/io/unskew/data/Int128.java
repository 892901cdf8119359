package io.unskew.data;

import java.math.RoundingMode;

/** A reusable 128-bit integer, so that wide decimals need no object for each row. */
public final class Int128 {
    private static final long[] TEN_HIGH = new long[Type.MAX_PRECISION + 1];
    private static final long[] TEN_LOW = new long[Type.MAX_PRECISION + 1];
    private static final int CHUNK_DIGITS = 9;

    static {
        Int128 power = new Int128().set(1);
        for (int digits = 0; digits <= Type.MAX_PRECISION; digits++) {
            TEN_HIGH[digits] = power.high;
            TEN_LOW[digits] = power.low;
            power.multiply(10);
        }
    }

    private long high;
    private long low;

    /** Returns ten to the power of 0 to 18. */
    public static long tenTo(int digits) {
        return TEN_LOW[digits];
    }

    public static int compare(long high, long low, long otherHigh, long otherLow) {
        return high != otherHigh ? Long.compare(high, otherHigh) : Long.compareUnsigned(low, otherLow);
    }

    public long high() {
        return high;
    }

    public long low() {
        return low;
    }

    public Int128 set(long value) {
        return set(value >> 63, value);
    }

    public Int128 set(long highHalf, long lowHalf) {
        high = highHalf;
        low = lowHalf;
        return this;
    }

    /** Takes the value of a {@link LongColumn} or a {@link WideColumn}. */
    public Int128 set(Column column, int row) {
        return column instanceof WideColumn wides
                ? set(wides.high()[row], wides.low()[row])
                : set(((LongColumn) column).values()[row]);
    }

    public boolean isLong() {
        return high == low >> 63;
    }

    public int signum() {
        return high < 0 ? -1 : (high | low) == 0 ? 0 : 1;
    }

    public void negate() {
        high = ~high + (low == 0 ? 1 : 0);
        low = -low;
    }

    /** Returns false on overflow, which leaves an arbitrary value. */
    public boolean add(long otherHigh, long otherLow) {
        long before = high;
        low += otherLow;
        high += otherHigh + (Long.compareUnsigned(low, otherLow) < 0 ? 1 : 0);
        return ((before ^ high) & (otherHigh ^ high)) >= 0;
    }

    /** Multiplies by a factor that is not negative. Returns false on overflow, which leaves an arbitrary value. */
    public boolean multiply(long factor) {
        long carry = Math.unsignedMultiplyHigh(low, factor);
        long top = Math.multiplyHigh(high, factor);
        low *= factor;
        high = high * factor + carry;
        top += Long.compareUnsigned(high, carry) < 0 ? 1 : 0;
        return top == high >> 63;
    }

    /** Appends zeros. Returns false on overflow, which leaves an arbitrary value. */
    public boolean scaleUp(int digits) {
        for (int left = digits; left > 0; left -= Type.MAX_LONG_PRECISION) {
            if (!multiply(tenTo(Math.min(left, Type.MAX_LONG_PRECISION)))) {
                return false;
            }
        }
        return true;
    }

    /** Drops the last digits. Returns whether they were all zero. */
    public boolean scaleDown(int digits, RoundingMode rounding) {
        if (digits == 0) {
            return true;
        }
        boolean negative = high < 0;
        if (negative) {
            negate();
        }
        long rest = 0;
        for (int left = digits - 1; left > 0; left -= CHUNK_DIGITS) {
            rest |= divide(tenTo(Math.min(left, CHUNK_DIGITS)));
        }
        long first = divide(10);
        boolean exact = (first | rest) == 0;
        boolean away = switch (rounding) {
            case HALF_UP -> first >= 5;
            case HALF_EVEN -> first > 5 || (first == 5 && (rest != 0 || (low & 1) != 0));
            case CEILING -> !exact && !negative;
            case FLOOR -> !exact && negative;
            case HALF_DOWN -> first > 5 || (first == 5 && rest != 0);
            case UP -> !exact;
            case DOWN, UNNECESSARY -> false;
        };
        add(0, away ? 1 : 0);
        if (negative) {
            negate();
        }
        return exact;
    }

    /** Divides a value that is not negative by a divisor below 2^31, and returns the remainder. */
    long divide(long divisor) {
        if (high == 0 && low >= 0) {
            long remainder = low % divisor;
            low /= divisor;
            return remainder;
        }
        long upper = (Long.remainderUnsigned(high, divisor) << 32) | (low >>> 32);
        long lower = ((upper % divisor) << 32) | (low & 0xFFFF_FFFFL);
        high = Long.divideUnsigned(high, divisor);
        low = ((upper / divisor) << 32) | (lower / divisor);
        return lower % divisor;
    }

    /** Returns whether an integer type holds this value, or a decimal type holds it as its unscaled value. */
    public boolean fits(Type type) {
        return switch (type.kind()) {
            case TINYINT -> isLong() && low == (byte) low;
            case SMALLINT -> isLong() && low == (short) low;
            case INT -> isLong() && low == (int) low;
            case BIGINT -> isLong();
            default -> {
                long limitHigh = TEN_HIGH[type.precision()];
                long limitLow = TEN_LOW[type.precision()];
                // No power of ten up to 10^38 has a low half of zero, so its negation needs no carry.
                yield compare(high, low, limitHigh, limitLow) < 0 && compare(high, low, ~limitHigh, -limitLow) > 0;
            }
        };
    }

    /** Adds this value to a column of the given integer or decimal type. */
    public void addTo(Type type, ColumnBuilder into) {
        if (type.precision() > Type.MAX_LONG_PRECISION) {
            into.addWide(high, low);
        } else {
            into.addLong(low);
        }
    }
}
