package io.unskew.data;

import java.util.function.IntConsumer;

/** A parser of values that take 64 or 128 bits. Spaces around a value are ignored, and a blank is null. */
abstract sealed class ScalarParser extends ValueParser permits NumberParser, FloatingParser, TimeParser, BooleanParser {
    final Type type;
    final boolean wide;
    long high;
    long low;

    ScalarParser(Type type) {
        this.type = type;
        wide = type.layout() == Type.Layout.WIDE;
    }

    /** Reads text that is trimmed and not empty into {@link #high} and {@link #low}. */
    abstract boolean read(byte[] data, int from, int to);

    /** Reads rows in the commonest form, from {@code first} on, and returns the first row that needs {@link #read}. */
    int readPlain(BytesColumn fields, int first, int rows, long[] highs, long[] lows) {
        return first;
    }

    @Override
    public final boolean parse(byte[] data, int from, int to, ColumnBuilder into) {
        int start = skipSpaces(data, from, to);
        if (start == to) {
            into.addNull();
        } else if (!read(data, start, dropSpaces(data, start, to))) {
            return false;
        } else if (wide) {
            into.addWide(high, low);
        } else {
            into.addLong(low);
        }
        return true;
    }

    @Override
    public final Column parseColumn(BytesColumn fields, int rows, IntConsumer misfitRow) {
        byte[] data = fields.data();
        long[] lows = new long[rows];
        long[] highs = wide ? new long[rows] : lows;
        boolean[] nulls = null;
        for (int row = 0; (row = readPlain(fields, row, rows, highs, lows)) < rows; row++) {
            int to = fields.ends()[row];
            int from = fields.isNull(row) ? to : skipSpaces(data, fields.starts()[row], to);
            if (from < to && read(data, from, dropSpaces(data, from, to))) {
                highs[row] = high;
                lows[row] = low;
                continue;
            }
            nulls = nulls == null ? new boolean[rows] : nulls;
            nulls[row] = true;
            if (from < to) {
                misfitRow.accept(row);
            }
        }
        return wide ? new WideColumn(highs, lows, nulls) : new LongColumn(lows, nulls);
    }

    /** Compares with a word of lower-case letters, in any letter case. */
    static boolean isWord(byte[] data, int from, int to, String word) {
        boolean same = to - from == word.length();
        for (int i = 0; same && i < word.length(); i++) {
            same = (data[from + i] | 0x20) == word.charAt(i);
        }
        return same;
    }
}
