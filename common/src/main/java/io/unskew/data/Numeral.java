package io.unskew.data;

/**
 * A reusable reader of a number as people write it: sign, digits, point and exponent. It takes linear time and no
 * memory, however long the text or large the exponent.
 */
public final class Numeral {
    /** What {@link #compare} returns for text that is no number. */
    public static final int NOT_A_NUMBER = Integer.MIN_VALUE;

    private static final long LARGEST_EXPONENT = 1L << 40;

    private final Int128 scaled = new Int128();
    private byte[] data = {};
    private boolean negative;
    private int wholeFrom;
    private int wholeDigits;
    private int digits;
    private boolean hasExponent;
    private long exponent;
    private boolean exact;

    /** Returns the sign of the text's exact value less a decimal, or {@link #NOT_A_NUMBER}. */
    public int compare(byte[] text, int from, int to, Int128 unscaled, int scale) {
        int start = ValueParser.skipSpaces(text, from, to);
        if (!scan(text, start, ValueParser.dropSpaces(text, start, to))) {
            return NOT_A_NUMBER;
        }
        int sign = negative ? -1 : 1;
        if (!scaleTo(scale, false)) {
            return sign;
        }
        int order = Int128.compare(scaled.high(), scaled.low(), unscaled.high(), unscaled.low());
        return order != 0 || exact ? order : sign;
    }

    /** Returns whether the whole range is a number, and remembers its parts. */
    boolean scan(byte[] text, int from, int to) {
        data = text;
        negative = from < to && text[from] == '-';
        wholeFrom = skipSign(from, to);
        int at = skipDigits(wholeFrom, to);
        wholeDigits = at - wholeFrom;
        digits = wholeDigits;
        if (at < to && text[at] == '.') {
            at = skipDigits(at + 1, to);
            digits = at - wholeFrom - 1;
        }
        exponent = 0;
        hasExponent = at < to && (text[at] | 0x20) == 'e';
        if (!hasExponent) {
            return digits > 0 && at == to;
        }
        int first = skipSign(at + 1, to);
        if (digits == 0 || first == to || skipDigits(first, to) != to) {
            return false;
        }
        for (int i = first; i < to; i++) {
            exponent = Math.min(LARGEST_EXPONENT, exponent * 10 + (text[i] - '0'));
        }
        exponent = text[at + 1] == '-' ? -exponent : exponent;
        return true;
    }

    boolean hasExponent() {
        return hasExponent;
    }

    /** Computes {@link #scaled} with this many decimal places. Returns false if that takes over 38 digits. */
    boolean scaleTo(int scale, boolean roundHalfUp) {
        int first = 0;
        while (first < digits && digit(first) == 0) {
            first++;
        }
        scaled.set(0);
        exact = true;
        if (first == digits) {
            return true;
        }
        long kept = wholeDigits + exponent + scale;
        if (kept - first > Type.MAX_PRECISION) {
            return false;
        }
        int written = Math.clamp(kept, 0, digits);
        for (int index = first; index < written; index++) {
            scaled.multiply(10);
            scaled.add(0, digit(index));
        }
        scaled.scaleUp((int) Math.max(0, kept - digits));
        for (int index = written; index < digits && exact; index++) {
            exact = digit(index) == 0;
        }
        if (roundHalfUp && kept >= 0 && kept < digits && digit(written) >= 5) {
            scaled.add(0, 1);
        }
        if (negative) {
            scaled.negate();
        }
        return true;
    }

    Int128 scaled() {
        return scaled;
    }

    /** Returns whether {@link #scaleTo} dropped nothing but zeros. */
    boolean exact() {
        return exact;
    }

    private int digit(int index) {
        return data[wholeFrom + index + (index < wholeDigits ? 0 : 1)] - '0';
    }

    private int skipSign(int at, int to) {
        return at < to && (data[at] == '-' || data[at] == '+') ? at + 1 : at;
    }

    private int skipDigits(int from, int to) {
        int at = from;
        while (at < to && Digits.isDigit(data[at])) {
            at++;
        }
        return at;
    }
}
