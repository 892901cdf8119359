package io.unskew.table.text;

/** Tests the eight bytes of a word at once. Each test leaves the top bit of a byte set where the byte does not match. */
final class Words {
    static final long TOP_BITS = 0x8080808080808080L;
    private static final long LOW_BITS = ~TOP_BITS;
    private static final long PAST_CARRIAGE_RETURN = repeat((byte) (0x7f - '\r'));

    private Words() {}

    static long repeat(byte value) {
        return (value & 0xffL) * 0x0101010101010101L;
    }

    static long notEqual(long word, long repeated) {
        long difference = word ^ repeated;
        return ((difference & LOW_BITS) + LOW_BITS) | difference;
    }

    /** One test for CR and all below it finds both line ends, tabs and Hive's delimiters. */
    static long notControl(long word) {
        return ((word & LOW_BITS) + PAST_CARRIAGE_RETURN) | word;
    }

    /** Packs a test's result into one bit for each matching byte. */
    static long matches(long test) {
        return ((~test & TOP_BITS) * 0x0002040810204081L) >>> 56;
    }
}
