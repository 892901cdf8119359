package io.unskew.data;

import java.io.Serializable;
import java.util.Locale;

/**
 * A Hive type.
 *
 * @param precision the digits of a decimal, the length of a char or varchar, otherwise 0
 * @param sql the type as Hive writes it, such as {@code decimal(10,2)} or {@code array<int>}
 * @param trimmed whether a decimal prints without trailing zeros, as the file that it was inferred from has it
 */
public record Type(Kind kind, int precision, int scale, String sql, boolean trimmed) implements Serializable {
    public static final int MAX_PRECISION = 38;
    /** The most digits that a decimal can have and still live in a {@link LongColumn}. */
    public static final int MAX_LONG_PRECISION = 18;

    /** The type of a bare NULL. */
    public static final Type VOID = plain(Kind.VOID);

    public static final Type BOOLEAN = plain(Kind.BOOLEAN);
    public static final Type TINYINT = plain(Kind.TINYINT);
    public static final Type SMALLINT = plain(Kind.SMALLINT);
    public static final Type INT = plain(Kind.INT);
    public static final Type BIGINT = plain(Kind.BIGINT);
    public static final Type FLOAT = plain(Kind.FLOAT);
    public static final Type DOUBLE = plain(Kind.DOUBLE);
    public static final Type STRING = plain(Kind.STRING);
    public static final Type BINARY = plain(Kind.BINARY);
    public static final Type DATE = plain(Kind.DATE);
    public static final Type TIMESTAMP = plain(Kind.TIMESTAMP);

    public enum Kind {
        VOID,
        BOOLEAN,
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        FLOAT,
        DOUBLE,
        DECIMAL,
        STRING,
        VARCHAR,
        CHAR,
        BINARY,
        DATE,
        TIMESTAMP,
        /** An array, map, struct or union. A table may have such a column, but no job reads its values. */
        NESTED
    }

    /** Which {@link Column} holds the values. */
    public enum Layout {
        LONG,
        WIDE,
        BYTES
    }

    private Type(Kind kind, int precision, int scale, String sql) {
        this(kind, precision, scale, sql, false);
    }

    public static Type trimmedDecimal(int precision, int scale) {
        return new Type(Kind.DECIMAL, precision, scale, decimal(precision, scale).sql, scale > 0);
    }

    public static Type decimal(int precision, int scale) {
        if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            throw new UnskewException(
                    "decimal(%d,%d) is not a type: use 1 to %d digits, and a scale of at most that many"
                            .formatted(precision, scale, MAX_PRECISION));
        }
        return new Type(Kind.DECIMAL, precision, scale, "decimal(" + precision + "," + scale + ")");
    }

    public static Type varchar(int length) {
        return sized(Kind.VARCHAR, "varchar", length, 65_535);
    }

    public static Type character(int length) {
        return sized(Kind.CHAR, "char", length, 255);
    }

    public static Type nested(String sql) {
        return new Type(Kind.NESTED, 0, 0, sql);
    }

    private static Type plain(Kind kind) {
        return new Type(kind, 0, 0, kind.name().toLowerCase(Locale.ROOT));
    }

    private static Type sized(Kind kind, String name, int length, int longest) {
        if (length < 1 || length > longest) {
            throw new UnskewException("%s(%d) is not a type: use a length of 1 to %d".formatted(name, length, longest));
        }
        return new Type(kind, length, 0, name + "(" + length + ")");
    }

    public Layout layout() {
        return switch (kind) {
            case VOID, BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DATE -> Layout.LONG;
            case DECIMAL -> precision <= MAX_LONG_PRECISION ? Layout.LONG : Layout.WIDE;
            case TIMESTAMP -> Layout.WIDE;
            case STRING, VARCHAR, CHAR, BINARY, NESTED -> Layout.BYTES;
        };
    }

    public boolean isInteger() {
        return kind == Kind.TINYINT || kind == Kind.SMALLINT || kind == Kind.INT || kind == Kind.BIGINT;
    }

    public boolean isFloating() {
        return kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    public boolean isDecimal() {
        return kind == Kind.DECIMAL;
    }

    public boolean isNumeric() {
        return isInteger() || isFloating() || isDecimal();
    }

    /** The digits before the point, of an integer or a decimal. */
    public int wholeDigits() {
        return switch (kind) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INT -> 10;
            case BIGINT -> 19;
            default -> precision - scale;
        };
    }

    public boolean isText() {
        return kind == Kind.STRING || kind == Kind.VARCHAR || kind == Kind.CHAR;
    }

    @Override
    public String toString() {
        return sql;
    }
}
