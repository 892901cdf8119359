package io.unskew.table.columnar;

import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.Days;
import io.unskew.data.Int128;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.data.Utf8;
import io.unskew.data.ValueParser;
import io.unskew.data.ValuePrinter;
import io.unskew.data.Values;
import io.unskew.data.WideColumn;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;

/**
 * Changes values from the type that a file has to the type that its table has. Unlike a CAST, a conversion never
 * rounds or cuts: a value that would change is a misfit.
 */
final class Conversions {
    interface Conversion {
        /** Misfits are reported, and null in the result. */
        Column convert(Column stored, int rows, IntConsumer misfitRow);
    }

    /** Adds one value that is not null, or returns false and adds nothing. */
    private interface RowConversion {
        boolean add(Column stored, int row, ColumnBuilder into);
    }

    private static final Conversion SAME = (stored, _, _) -> stored;

    private Conversions() {}

    /** Returns nothing when the types have no values in common. */
    static Optional<Conversion> between(Type from, Type to) {
        if (from.kind() == Type.Kind.VOID || to.kind() == Type.Kind.VOID) {
            return Optional.of((_, rows, _) -> Column.allNull(to, rows));
        }
        if (to.isText() || (to.kind() == Type.Kind.BINARY && isBytes(from))) {
            return Optional.of(toText(from, to));
        }
        if (from.equals(to) || (from.kind() == Type.Kind.FLOAT && to.kind() == Type.Kind.DOUBLE)) {
            return Optional.of(SAME);
        }
        if (isExact(from) && isExact(to)) {
            boolean sameBits = from.scale() == to.scale() && from.layout() == to.layout() && holdsAll(from, to);
            return Optional.of(sameBits ? SAME : eachRow(to, rescaling(from, to)));
        }
        if (from.isNumeric() && to.isNumeric()) {
            return Optional.of(eachRow(to, to.isFloating() ? toFloating(from, to) : fromFloating(from, to)));
        }
        if (from.kind() == Type.Kind.DATE && to.kind() == Type.Kind.TIMESTAMP) {
            return Optional.of(eachRow(to, (stored, row, into) -> {
                into.addWide(((LongColumn) stored).values()[row] * Days.SECONDS, 0);
                return true;
            }));
        }
        if (from.kind() == Type.Kind.TIMESTAMP && to.kind() == Type.Kind.DATE) {
            return Optional.of(eachRow(to, (stored, row, into) -> {
                WideColumn times = (WideColumn) stored;
                boolean midnight = times.low()[row] == 0 && times.high()[row] % Days.SECONDS == 0;
                if (midnight) {
                    into.addLong(times.high()[row] / Days.SECONDS);
                }
                return midnight;
            }));
        }
        return Optional.empty();
    }

    /** Returns whether every value converts and stays what it is, so that the file's statistics still hold. */
    static boolean keepsValues(Type from, Type to) {
        if (isBytes(from) && isBytes(to)) {
            return from.kind() != Type.Kind.CHAR && (to.precision() == 0 || from.equals(to));
        }
        if (isExact(from) && isExact(to)) {
            return holdsAll(from, to);
        }
        return from.equals(to) && from.kind() != Type.Kind.NESTED;
    }

    /** Returns the type for a column that has these two types in two files, if they are of one family. */
    static Optional<Type> wider(Type one, Type other) {
        if (one.equals(other) || other.kind() == Type.Kind.VOID) {
            return Optional.of(one);
        }
        if (one.kind() == Type.Kind.VOID || (one.kind() == Type.Kind.NESTED && other.kind() == Type.Kind.NESTED)) {
            return Optional.of(other);
        }
        if (one.isInteger() && other.isInteger()) {
            return Optional.of(one.wholeDigits() > other.wholeDigits() ? one : other);
        }
        if (isExact(one) && isExact(other)) {
            int scale = Math.max(one.scale(), other.scale());
            int digits = Math.max(one.wholeDigits(), other.wholeDigits()) + scale;
            return Optional.of(Type.decimal(Math.min(digits, Type.MAX_PRECISION), scale));
        }
        if (one.isNumeric() && other.isNumeric()) {
            return Optional.of(Type.DOUBLE);
        }
        if (isBytes(one) && isBytes(other)) {
            return Optional.of(Type.STRING);
        }
        return Set.of(one, other).equals(Set.of(Type.DATE, Type.TIMESTAMP))
                ? Optional.of(Type.TIMESTAMP)
                : Optional.empty();
    }

    private static boolean isExact(Type type) {
        return type.isInteger() || type.isDecimal();
    }

    private static boolean isBytes(Type type) {
        return type.isText() || type.kind() == Type.Kind.BINARY;
    }

    private static boolean holdsAll(Type from, Type to) {
        // An integer type holds only some of the numbers with as many digits as its greatest.
        int room = to.wholeDigits() - (to.isInteger() && from.isDecimal() ? 1 : 0);
        return from.scale() <= to.scale() && from.wholeDigits() <= room;
    }

    private static Conversion toText(Type from, Type to) {
        boolean trim = from.kind() == Type.Kind.CHAR || to.kind() == Type.Kind.CHAR;
        if (isBytes(from) && !trim && to.precision() == 0) {
            return SAME;
        }
        Conversion fitting = eachRow(to, (stored, row, into) -> {
            BytesColumn text = (BytesColumn) stored;
            int start = text.starts()[row];
            int end = text.ends()[row];
            while (trim && end > start && text.data()[end - 1] == ' ') {
                end--;
            }
            boolean fits = to.precision() == 0 || Utf8.skip(text.data(), start, end, to.precision()) == end;
            if (fits) {
                into.addBytes(text.data(), start, end);
            }
            return fits;
        });
        if (isBytes(from)) {
            return fitting;
        }
        ValuePrinter printer = ValuePrinter.of(from);
        return (stored, rows, misfitRow) -> fitting.convert(printer.print(stored, rows), rows, misfitRow);
    }

    private static RowConversion rescaling(Type from, Type to) {
        Int128 value = new Int128();

        return (stored, row, into) -> {
            if (!DecimalBytes.rescale(value.set(stored, row), from.scale(), to)) {
                return false;
            }
            value.addTo(to, into);
            return true;
        };
    }

    /** A decimal fits when the nearest floating value prints as the same number, as 0.1 does. */
    private static RowConversion toFloating(Type from, Type to) {
        boolean single = to.kind() == Type.Kind.FLOAT;
        return (stored, row, into) -> {
            double value;
            boolean exact;
            if (from.isFloating()) {
                value = ((LongColumn) stored).doubleAt(row);
                exact = (float) value == value || Double.isNaN(value);
            } else if (from.isInteger()) {
                long whole = ((LongColumn) stored).values()[row];
                value = single ? (double) (float) whole : (double) whole;
                exact = (long) value == whole && value != 0x1p63;
            } else {
                BigDecimal number = (BigDecimal) Objects.requireNonNull(Values.get(from, stored, row));
                value = single ? number.floatValue() : number.doubleValue();
                exact = printed(to, value).compareTo(number) == 0;
            }
            if (exact) {
                into.addDouble(value);
            }
            return exact;
        };
    }

    private static RowConversion fromFloating(Type from, Type to) {
        ValueParser parser = ValueParser.of(to, ValueParser.Rule.EXACT);
        return (stored, row, into) -> {
            double value = ((LongColumn) stored).doubleAt(row);
            if (!Double.isFinite(value)) {
                return false;
            }
            BigDecimal number = to.isInteger() ? new BigDecimal(value) : printed(from, value);
            byte[] text = number.toString().getBytes(StandardCharsets.US_ASCII);
            return parser.parse(text, 0, text.length, into);
        };
    }

    private static BigDecimal printed(Type type, double value) {
        return type.kind() == Type.Kind.FLOAT
                ? new BigDecimal(Float.toString((float) value))
                : BigDecimal.valueOf(value);
    }

    private static Conversion eachRow(Type to, RowConversion conversion) {
        return (stored, rows, misfitRow) -> {
            ColumnBuilder into = new ColumnBuilder(to, rows);
            for (int row = 0; row < rows; row++) {
                if (stored.isNull(row)) {
                    into.addNull();
                } else if (!conversion.add(stored, row, into)) {
                    into.addNull();
                    misfitRow.accept(row);
                }
            }
            return into.build();
        };
    }
}
