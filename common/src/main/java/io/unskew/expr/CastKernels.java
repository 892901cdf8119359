package io.unskew.expr;

import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.Days;
import io.unskew.data.Int128;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.data.Type.Kind;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueParser;
import io.unskew.data.ValueParser.Rule;
import io.unskew.data.ValuePrinter;
import io.unskew.data.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The code for each pair of types that {@link Casts} allows. */
final class CastKernels {
    private static final int SHOWN_CHARACTERS = 80;
    /** Below this, an integer is exact as a double. */
    private static final long EXACT_IN_DOUBLE = 1L << 53;

    private CastKernels() {}

    static Kernel of(Expr.Call call) {
        Type from = call.arguments().getFirst().type();
        return switch (call.function()) {
            case "store" -> store(call, from, convert(call, from, Rule.CAST));
            case "cast_exactly" -> convert(call, from, Rule.EXACT);
            case "integer_printed_as" -> integerPrintedAs();
            default -> convert(call, from, Rule.CAST);
        };
    }

    private static Kernel convert(Expr.Call call, Type from, Rule rule) {
        Type to = call.type();
        if (keepsBits(from, to)) {
            return (arguments, _) -> arguments[0];
        }
        if (from.layout() == Type.Layout.BYTES) {
            ValueParser parser = ValueParser.of(to, rule);
            Kernel parse = (arguments, rows) -> parser.parseColumn((BytesColumn) arguments[0], rows, _ -> {});
            // To Hive all text is a boolean, and a blank is false.
            return to.kind() == Kind.BOOLEAN
                    ? (arguments, rows) -> parse.apply(arguments, rows).withNulls(arguments[0].nulls())
                    : parse;
        }
        if (to.isText()) {
            ValueParser cut = ValueParser.of(to);
            ValuePrinter printer = ValuePrinter.of(from);
            Kernel print = from.kind() == Kind.BOOLEAN
                    ? new Row(call, true, row -> row.give(row.integer(0) != 0 ? "TRUE" : "FALSE"))
                    : (arguments, rows) -> printer.print(arguments[0], rows);
            return (arguments, rows) -> cut.parseColumn((BytesColumn) print.apply(arguments, rows), rows, _ -> {});
        }
        if (to.kind() == Kind.DOUBLE && from.isInteger()) {
            return CastKernels::integersToDoubles;
        }
        return new Row(
                call,
                true,
                switch (to.kind()) {
                    case DATE -> row -> row.give(Math.floorDiv(row.seconds(0), Days.SECONDS));
                    case TIMESTAMP -> row -> row.giveTime(row.integer(0) * Days.SECONDS, 0);
                    case BOOLEAN ->
                        row -> row.give(
                                from.isFloating()
                                        ? row.real(0) != 0
                                        : row.unscaled(0).signum() != 0);
                    case FLOAT, DOUBLE -> CastKernels::toFloating;
                    default -> from.isFloating() ? CastKernels::fromFloating : row -> rescale(row, from, to, rule);
                });
    }

    /** Returns whether a column of one type is, as it stands, the converted column. */
    static boolean keepsBits(Type from, Type to) {
        return (to.kind() == Kind.STRING || to.kind() == Kind.BINARY)
                ? from.layout() == Type.Layout.BYTES
                : (from.kind() == Kind.FLOAT && to.kind() == Kind.DOUBLE)
                        || (Casts.lossless(from, to) && from.layout() == to.layout() && from.scale() == to.scale());
    }

    private static Column integersToDoubles(Column[] arguments, int rows) {
        long[] values = Kernel.longs(arguments[0]);
        long[] doubles = new long[rows];
        for (int row = 0; row < rows; row++) {
            doubles[row] = Double.doubleToRawLongBits((double) values[row]);
        }
        return new LongColumn(doubles, arguments[0].nulls());
    }

    private static void rescale(Row row, Type from, Type to, Rule rule) {
        Int128 value = row.unscaled(0);
        int extra = to.scale() - from.scale();
        boolean converted = extra >= 0
                ? value.scaleUp(extra)
                : value.scaleDown(-extra, to.isDecimal() ? RoundingMode.HALF_UP : RoundingMode.DOWN)
                        || rule == Rule.CAST;
        if (converted) {
            row.offer(value);
        }
    }

    private static void toFloating(Row row) {
        Type from = row.type(0);
        if (from.isFloating()) {
            if (Float.isFinite((float) row.real(0)) || !Double.isFinite(row.real(0))) {
                row.giveReal(row.real(0));
            }
            return;
        }
        Int128 value = row.unscaled(0);
        boolean small = value.isLong() && value.low() > -EXACT_IN_DOUBLE && value.low() < EXACT_IN_DOUBLE;
        row.giveReal(
                small && from.scale() <= Type.MAX_LONG_PRECISION
                        ? value.low() / (double) Int128.tenTo(from.scale())
                        : row.decimal(0).doubleValue());
    }

    private static void fromFloating(Row row) {
        double value = row.real(0);
        if (row.call().type().isInteger()) {
            if (value >= -0x1p63 && value < 0x1p63) {
                row.offer(row.unscaled(0).set((long) value));
            }
        } else if (Double.isFinite(value)) {
            // Hive converts the number as it is printed, so the float 1.1 is exactly 1.1.
            row.offer(
                    row.type(0).kind() == Kind.FLOAT
                            ? new BigDecimal(Float.toString((float) value))
                            : BigDecimal.valueOf(value));
        }
    }

    /** Any other way to write an integer is longer than its printed form. */
    private static Kernel integerPrintedAs() {
        ValueParser parser = ValueParser.of(Type.BIGINT);
        return (arguments, rows) -> {
            BytesColumn texts = (BytesColumn) arguments[0];
            Column parsed = parser.parseColumn(texts, rows, _ -> {});
            long[] values = Kernel.longs(parsed);
            boolean[] nulls = Kernel.ownNulls(new Column[] {parsed}, rows);
            for (int row = 0; row < rows; row++) {
                int digits = texts.length(row) - (values[row] < 0 ? 1 : 0);
                nulls[row] |= digits > 19
                        || (digits > 1 && Long.compareUnsigned(Math.abs(values[row]), Int128.tenTo(digits - 1)) < 0);
            }
            return parsed.withNulls(nulls);
        };
    }

    private static Kernel store(Expr.Call call, Type from, Kernel cast) {
        Type to = call.type();
        boolean cuts = to.isText() && to.precision() > 0;
        Kernel whole = cuts
                ? convert(new Expr.Call("cast", call.arguments(), Type.STRING), from, Rule.CAST)
                : (arguments, _) -> arguments[0];
        return (arguments, rows) -> {
            Column stored = cast.apply(arguments, rows);
            Column source = whole.apply(arguments, rows);
            for (int row = 0; (cuts || stored.nulls() != null) && row < rows; row++) {
                if (!source.isNull(row)
                        && (cuts || stored.isNull(row))
                        && loses(source, cuts ? ((BytesColumn) stored).length(row) : 0, row)) {
                    throw new UnskewException(
                            "column %s has the type %s, and cannot hold %s. Change its type, or CAST the value, which gives %s."
                                    .formatted(
                                            ((BytesColumn) arguments[1]).stringAt(row),
                                            to,
                                            show(from, arguments[0], row),
                                            cuts ? "its start" : "null"));
                }
            }
            return stored;
        };
    }

    /** Spaces are no loss: a blank is null, as in a field, and a char has no trailing spaces. */
    private static boolean loses(Column source, int keptBytes, int row) {
        if (!(source instanceof BytesColumn text)) {
            return true;
        }
        for (int at = text.starts()[row] + keptBytes; at < text.ends()[row]; at++) {
            if (text.data()[at] != ' ') {
                return true;
            }
        }
        return false;
    }

    /** Returns a value as a message shows it. */
    static String show(Type type, Column column, int row) {
        String sql = SqlText.literal(new Expr.Literal(Values.get(type, column, row), type));
        return sql.length() > SHOWN_CHARACTERS ? sql.substring(0, SHOWN_CHARACTERS) + "..." : sql;
    }
}
