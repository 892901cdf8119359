package io.unskew.data;

/** Characters in UTF-8 bytes. A character starts at every byte that is no continuation, so invalid bytes stay whole. */
public final class Utf8 {
    private Utf8() {}

    public static boolean continues(byte b) {
        return (b & 0xC0) == 0x80;
    }

    public static int length(byte[] data, int from, int to) {
        int count = from < to ? 1 : 0;
        for (int at = from + 1; at < to; at++) {
            count += continues(data[at]) ? 0 : 1;
        }
        return count;
    }

    /** Returns the position after this many characters, or {@code to}. */
    public static int skip(byte[] data, int from, int to, long characters) {
        if (characters >= to - from) {
            return to;
        }
        int at = from;
        for (long left = characters; left > 0 && at < to; left--) {
            do {
                at++;
            } while (at < to && continues(data[at]));
        }
        return at;
    }

    public static boolean isAscii(byte[] data, int from, int to) {
        int seen = 0;
        for (int at = from; at < to; at++) {
            seen |= data[at];
        }
        return seen >= 0;
    }
}
