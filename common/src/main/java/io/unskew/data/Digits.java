package io.unskew.data;

/** Reads and writes runs of decimal digits, eight at a time in one machine word. */
final class Digits {
    /** How far past its last digit a write may reach. */
    static final int SLACK = Long.BYTES;

    private static final long ZEROS = 0x3030_3030_3030_3030L;
    private static final long EIGHT_DIGITS = 100_000_000L;

    private Digits() {}

    static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }

    /** Returns the value of up to 18 digits, 0 for none, or a negative number if any byte is no digit. */
    static long read(byte[] data, int from, int to) {
        int length = to - from;
        if (length > 0 && length <= 8 && to >= 8) {
            return readWord(Bytes.getLong(data, to - 8), length);
        }
        if (length > 8 && length <= 16 && to >= 16) {
            long first = readWord(Bytes.getLong(data, to - 16), length - 8);
            long last = readWord(Bytes.getLong(data, to - 8), 8);
            return (first | last) < 0 ? -1 : first * EIGHT_DIGITS + last;
        }
        long value = 0;
        for (int at = from; at < to; at++) {
            if (!isDigit(data[at])) {
                return -1;
            }
            value = value * 10 + (data[at] - '0');
        }
        return value;
    }

    /** The digits are the word's last {@code length} bytes; those before them belong to another field. */
    private static long readWord(long word, int length) {
        long digits = (word ^ ZEROS) & (-1L << (64 - 8 * length));
        if (((digits | (digits + 0x7676_7676_7676_7676L)) & 0x8080_8080_8080_8080L) != 0) {
            return -1;
        }
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF_00FF_00FF_00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000_FFFF_0000_FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFF_FFFFL;
    }

    /** Writes an unsigned value with no leading zeros, and returns its end. */
    static int write(long value, byte[] out, int at) {
        if (value >= 0 && value < EIGHT_DIGITS) {
            return writeShort(value, out, at);
        }
        long upper = (value >>> 8) / (EIGHT_DIGITS >>> 8);
        int end = upper < EIGHT_DIGITS
                ? writeShort(upper, out, at)
                : writeWord(upper % EIGHT_DIGITS, 8, out, writeShort(upper / EIGHT_DIGITS, out, at));
        return writeWord(value - upper * EIGHT_DIGITS, 8, out, end);
    }

    /** Writes exactly {@code width} digits, at least one, and returns their end. */
    static int writePadded(long value, int width, byte[] out, int at) {
        return width <= 8
                ? writeWord(value, width, out, at)
                : writeWord(value % EIGHT_DIGITS, 8, out, writePadded(value / EIGHT_DIGITS, width - 8, out, at));
    }

    private static int writeShort(long value, byte[] out, int at) {
        long digits = spread(value);
        int skippedBits = Long.numberOfTrailingZeros(digits | (1L << 56)) & ~7;
        Bytes.putLong(out, at, (digits | ZEROS) >>> skippedBits);
        return at + 8 - (skippedBits >>> 3);
    }

    private static int writeWord(long value, int width, byte[] out, int at) {
        Bytes.putLong(out, at, (spread(value) | ZEROS) >>> (64 - 8 * width));
        return at + width;
    }

    /** Gives each of eight digits its own byte, dividing all lanes at once by multiplying. */
    private static long spread(long value) {
        long upper = value / 10_000;
        long fours = upper | ((value - upper * 10_000) << 32);
        long hundreds = ((fours * 10_486) >>> 20) & 0x7F_0000_007FL;
        long pairs = ((fours - 100 * hundreds) << 16) + hundreds;
        long tens = ((pairs * 103) >>> 10) & 0x000F_000F_000F_000FL;
        return tens + ((pairs - 10 * tens) << 8);
    }
}
