package io.unskew.data;

import java.util.function.IntConsumer;

/** Reads values of one type from Hive's text forms, with no object for each value. One thread uses an instance. */
public abstract sealed class ValueParser permits ScalarParser, BytesParser {
    /** What to do with text that says more than the type holds. */
    public enum Rule {
        /** A field of a file: decimals are rounded, but {@code 12.7} is no int and noon is no date. */
        FIELD,
        /** Hive's CAST: {@code 12.7} is the int 12, a date drops its time, and any word is a boolean. */
        CAST,
        /** A number must keep its exact value, in whatever way it is written. */
        EXACT
    }

    ValueParser() {}

    /** Returns a parser for the fields of a file. */
    public static ValueParser of(Type type) {
        return of(type, Rule.FIELD);
    }

    public static ValueParser of(Type type, Rule rule) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> new NumberParser(type, rule);
            case FLOAT, DOUBLE -> new FloatingParser(type);
            case DATE, TIMESTAMP -> new TimeParser(type, rule);
            case BOOLEAN, VOID -> new BooleanParser(type, rule);
            case STRING, VARCHAR, CHAR, BINARY, NESTED -> new BytesParser(type);
        };
    }

    /** Adds one value, or a null for a blank where the type is no string. Returns false, adding nothing, for a misfit. */
    public abstract boolean parse(byte[] data, int from, int to, ColumnBuilder into);

    /** Parses a column of fields. A misfit becomes null and is reported, in row order. */
    public abstract Column parseColumn(BytesColumn fields, int rows, IntConsumer misfitRow);

    static int skipSpaces(byte[] data, int from, int to) {
        int at = from;
        while (at < to && isSpace(data[at])) {
            at++;
        }
        return at;
    }

    static int dropSpaces(byte[] data, int from, int to) {
        int at = to;
        while (at > from && isSpace(data[at - 1])) {
            at--;
        }
        return at;
    }

    private static boolean isSpace(byte b) {
        return b == ' ' || (b >= '\t' && b <= '\r');
    }
}
