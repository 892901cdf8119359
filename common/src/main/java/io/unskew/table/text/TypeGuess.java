package io.unskew.table.text;

import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.Type;
import io.unskew.data.ValueParser;
import io.unskew.data.ValuePrinter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Infers the type of a column of text. A type fits only if it prints every value exactly as the text has it, so
 * {@code 007}, {@code +1}, {@code 1e3}, and {@code 1.10} beside {@code 1.1}, all stay strings.
 */
public final class TypeGuess {
    private final boolean emptyIsString;
    /** The types that fit so far, best first; null until a value is seen. */
    private @Nullable List<Type> candidates;

    /** While every value is a plain number with no needless zero, the most digits before and after a point. */
    private boolean shortest = true;

    private int wholeDigits;
    private int places;

    /** For values in which an empty text is null, such as those of partitions. */
    public TypeGuess() {
        this(false);
    }

    TypeGuess(boolean emptyIsString) {
        this.emptyIsString = emptyIsString;
    }

    public void see(BytesColumn text, int rows) {
        for (int row = 0; candidates == null && row < rows; row++) {
            if (isValue(emptyIsString, text, row)) {
                candidates = candidatesFor(text.stringAt(row));
            }
        }
        if (candidates == null) {
            return;
        }
        for (int row = 0; shortest && row < rows; row++) {
            shortest =
                    !isValue(emptyIsString, text, row) || seeNumber(text.data(), text.starts()[row], text.ends()[row]);
        }
        List<Type> fitting = new ArrayList<>();
        for (Type type : candidates) {
            // A wide decimal holds whatever the narrower number before it does.
            if ((type.isDecimal() && !fitting.isEmpty()) || fits(type, text, rows)) {
                fitting.add(type);
            }
        }
        candidates = fitting;
    }

    /** Whether no value was seen. */
    public boolean isBlank() {
        return candidates == null;
    }

    public Type type() {
        if (candidates != null && !candidates.isEmpty()) {
            return candidates.getFirst();
        }
        // A spreadsheet saves 10 beside 9.5.
        int digits = wholeDigits + places;
        return shortest && places > 0 && digits <= Type.MAX_PRECISION
                ? Type.trimmedDecimal(
                        digits <= Type.MAX_LONG_PRECISION ? Type.MAX_LONG_PRECISION : Type.MAX_PRECISION, places)
                : Type.STRING;
    }

    private boolean seeNumber(byte[] data, int from, int to) {
        int start = from < to && data[from] == '-' ? from + 1 : from;
        int point = skipDigits(data, start, to);
        boolean whole = point == to;
        wholeDigits = Math.max(wholeDigits, point - start);
        places = Math.max(places, to - point - 1);
        if (point == start || (data[start] == '0' && (point - start > 1 || (whole && start > from)))) {
            return false;
        }
        return whole
                || (data[point] == '.'
                        && to > point + 1
                        && skipDigits(data, point + 1, to) == to
                        && data[to - 1] != '0');
    }

    private static int skipDigits(byte[] data, int from, int to) {
        int at = from;
        while (at < to && data[at] >= '0' && data[at] <= '9') {
            at++;
        }
        return at;
    }

    /** Adds the rows whose value does not print as its text to the misfits, and returns the values with those null. */
    static Column keepSpelling(
            boolean emptyIsString, Type type, BytesColumn text, Column values, int rows, BitSet misfits) {
        ValuePrinter printer = ValuePrinter.of(type);
        byte[] printed = new byte[printer.maxLength()];
        for (int row = 0; row < rows; row++) {
            if (!values.isNull(row)) {
                int length = printer.print(values, row, printed, 0);
                if (!Arrays.equals(printed, 0, length, text.data(), text.starts()[row], text.ends()[row])) {
                    misfits.set(row);
                }
            } else if (isValue(emptyIsString, text, row)) {
                misfits.set(row);
            }
        }
        if (misfits.isEmpty()) {
            return values;
        }
        boolean[] nulls = new boolean[rows];
        for (int row = 0; row < rows; row++) {
            nulls[row] = misfits.get(row) || values.isNull(row);
        }
        return values.withNulls(nulls);
    }

    private static boolean isValue(boolean emptyIsString, BytesColumn text, int row) {
        return !text.isNull(row) && (text.length(row) > 0 || emptyIsString);
    }

    private boolean fits(Type type, BytesColumn text, int rows) {
        BitSet misfits = new BitSet();
        Column values = ValueParser.of(type).parseColumn(text, rows, misfits::set);
        if (misfits.isEmpty()) {
            keepSpelling(emptyIsString, type, text, values, rows, misfits);
        }
        return misfits.isEmpty();
    }

    private static List<Type> candidatesFor(String first) {
        if (first.equals("true") || first.equals("false")) {
            return List.of(Type.BOOLEAN);
        }
        if (first.indexOf('-', 1) == "yyyy".length() && first.indexOf('.', 0, "yyyy".length()) < 0) {
            return List.of(Type.DATE, Type.TIMESTAMP);
        }
        int scale = first.contains(".") ? first.length() - first.indexOf('.') - 1 : 0;
        List<Type> types = new ArrayList<>();
        if (scale < Type.MAX_LONG_PRECISION) {
            types.add(scale == 0 ? Type.BIGINT : Type.decimal(Type.MAX_LONG_PRECISION, scale));
        }
        if (scale < Type.MAX_PRECISION) {
            types.add(Type.decimal(Type.MAX_PRECISION, scale));
        }
        types.add(Type.DOUBLE);
        return List.copyOf(types);
    }
}
