package io.unskew.data;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.Base64;

/** Writes values of one type in Hive's text forms, with no object for each value. One thread uses an instance. */
public final class ValuePrinter {
    private static final double SHORT_SCALE = 1e4;
    private static final int SHORT_PLACES = 4;
    private static final int NANO_DIGITS = 9;

    private final Type type;
    private final Int128 wide = new Int128();
    private final StringBuilder text = new StringBuilder();

    private ValuePrinter(Type type) {
        this.type = type;
    }

    public static ValuePrinter of(Type type) {
        return new ValuePrinter(type);
    }

    /** The room that printing one value needs. Bytes past the value's end, within this room, may be overwritten. */
    public int maxLength() {
        return Digits.SLACK
                + switch (type.kind()) {
                    case DECIMAL, TIMESTAMP -> 42;
                    default -> 26;
                };
    }

    /** Prints a whole column and keeps its nulls. A char is padded to its length, and binary becomes base64. */
    public BytesColumn print(Column column, int rows) {
        if (column instanceof BytesColumn bytes) {
            return type.kind() == Type.Kind.CHAR || type.kind() == Type.Kind.BINARY ? printBytes(bytes, rows) : bytes;
        }
        int room = maxLength();
        byte[] out = new byte[rows * 12 + room];
        int[] starts = new int[rows];
        int[] ends = new int[rows];
        boolean[] nulls = column.nulls();
        long[] integers = type.isInteger() ? ((LongColumn) column).values() : null;
        int at = 0;
        for (int row = 0; row < rows; row++) {
            starts[row] = at;
            if (nulls == null || !nulls[row]) {
                if (at + room > out.length) {
                    out = Bytes.withRoom(out, (long) at + room);
                }
                at = integers != null ? integer(integers[row], out, at) : print(column, row, out, at);
            }
            ends[row] = at;
        }
        return new BytesColumn(out, starts, ends, nulls);
    }

    /** Prints a value that is not null, of a type that is not held as bytes, and returns its end. */
    public int print(Column column, int row, byte[] out, int at) {
        if (column instanceof LongColumn longs) {
            long value = longs.values()[row];
            return switch (type.kind()) {
                case DECIMAL -> trim(out, decimal(value, type.scale(), out, at));
                case FLOAT, DOUBLE -> floating(Double.longBitsToDouble(value), out, at);
                case DATE -> date(value, out, at);
                case BOOLEAN -> ascii(value != 0 ? "true" : "false", out, at);
                default -> integer(value, out, at);
            };
        }
        WideColumn wides = (WideColumn) column;
        long high = wides.high()[row];
        long low = wides.low()[row];
        return type.isDecimal() ? trim(out, wideDecimal(high, low, out, at)) : timestamp(high, low, out, at);
    }

    /** Prints an integer into {@link #maxLength} bytes of room, and returns its end. */
    public static int integer(long value, byte[] out, int at) {
        out[at] = '-';
        return Digits.write(Math.abs(value), out, at + (int) (value >>> 63));
    }

    /** Prints a decimal with a scale of at most 18 into {@link #maxLength} bytes of room, and returns its end. */
    public static int decimal(long unscaled, int scale, byte[] out, int at) {
        if (scale == 0) {
            return integer(unscaled, out, at);
        }
        long unit = Int128.tenTo(scale);
        long whole = scale == 2 ? unscaled / 100 : unscaled / unit;
        out[at] = '-';
        int point = Digits.write(Math.abs(whole), out, at + (int) (unscaled >>> 63));
        out[point] = '.';
        return Digits.writePadded(Math.abs(unscaled - whole * unit), scale, out, point + 1);
    }

    private int trim(byte[] out, int end) {
        if (!type.trimmed()) {
            return end;
        }
        int last = end - 1;
        while (out[last] == '0') {
            last--;
        }
        return out[last] == '.' ? last : last + 1;
    }

    private int wideDecimal(long high, long low, byte[] out, int at) {
        int scale = type.scale();
        if (wide.set(high, low).isLong() && scale <= Type.MAX_LONG_PRECISION) {
            return decimal(low, scale, out, at);
        }
        int start = at;
        if (high < 0) {
            out[start++] = '-';
            wide.negate();
        }
        int end = wideDigits(scale + 1, out, start);
        if (scale == 0) {
            return end;
        }
        System.arraycopy(out, end - scale, out, end - scale + 1, scale);
        out[end - scale] = '.';
        return end + 1;
    }

    private int wideDigits(int leastDigits, byte[] out, int at) {
        if (wide.isLong() && leastDigits <= 1) {
            return Digits.write(wide.low(), out, at);
        }
        if (wide.signum() == 0) {
            return Digits.writePadded(0, leastDigits, out, at);
        }
        if (wide.isLong() && wide.low() < Int128.tenTo(8) && leastDigits <= 8) {
            boolean padded = wide.low() < Int128.tenTo(leastDigits);
            return padded ? Digits.writePadded(wide.low(), leastDigits, out, at) : Digits.write(wide.low(), out, at);
        }
        long last = wide.divide(Int128.tenTo(8));
        return Digits.writePadded(last, 8, out, wideDigits(leastDigits - 8, out, at));
    }

    private int floating(double value, byte[] out, int at) {
        text.setLength(0);
        if (type.kind() == Type.Kind.FLOAT) {
            return ascii(text.append((float) value), out, at);
        }
        // A decimal of up to 15 digits that gives the same double is that double's shortest form.
        double size = Math.abs(value);
        double unscaled = Math.rint(value * SHORT_SCALE);
        if (size >= 1e-3 && size < 1e7 && unscaled / SHORT_SCALE == value) {
            return dropZeros(out, decimal((long) unscaled, SHORT_PLACES, out, at));
        }
        return ascii(text.append(value), out, at);
    }

    private static int date(long days, byte[] out, int at) {
        if (days < Days.FIRST || days > Days.LAST) {
            return ascii(LocalDate.ofEpochDay(days).toString(), out, at);
        }
        long date = Days.split(days);
        int end = Digits.writePadded(Days.year(date), 4, out, at);
        return pair('-', Days.day(date), out, pair('-', Days.month(date), out, end));
    }

    private static int timestamp(long seconds, long nanos, byte[] out, int at) {
        int time = (int) Math.floorMod(seconds, Days.SECONDS);
        int end = pair(' ', time / 3600, out, date(Math.floorDiv(seconds, Days.SECONDS), out, at));
        end = pair(':', time % 60, out, pair(':', time / 60 % 60, out, end));
        if (nanos == 0) {
            return end;
        }
        out[end] = '.';
        return dropZeros(out, Digits.writePadded(nanos, NANO_DIGITS, out, end + 1));
    }

    private static int pair(char before, int value, byte[] out, int at) {
        out[at] = (byte) before;
        out[at + 1] = (byte) ('0' + value / 10);
        out[at + 2] = (byte) ('0' + value % 10);
        return at + 3;
    }

    /** Keeps one digit after the point. */
    private static int dropZeros(byte[] out, int end) {
        int at = end;
        while (out[at - 1] == '0' && out[at - 2] != '.') {
            at--;
        }
        return at;
    }

    private static int ascii(CharSequence word, byte[] out, int at) {
        for (int i = 0; i < word.length(); i++) {
            out[at + i] = (byte) word.charAt(i);
        }
        return at + word.length();
    }

    private BytesColumn printBytes(BytesColumn values, int rows) {
        ColumnBuilder printed = new ColumnBuilder(type, rows);
        for (int row = 0; row < rows; row++) {
            if (values.isNull(row)) {
                printed.addNull();
            } else {
                byte[] value = values.bytesAt(row);
                printed.addBytes(
                        type.isText() ? padded(value) : Base64.getEncoder().encode(value));
            }
        }
        return (BytesColumn) printed.build();
    }

    private byte[] padded(byte[] value) {
        int spaces = Math.max(0, type.precision() - Utf8.length(value, 0, value.length));
        byte[] padded = Arrays.copyOf(value, value.length + spaces);
        Arrays.fill(padded, value.length, padded.length, (byte) ' ');
        return padded;
    }
}
