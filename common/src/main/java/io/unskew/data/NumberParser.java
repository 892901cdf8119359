package io.unskew.data;

/** Reads integers and decimals. Plain digits that fit a long take a tight loop; {@link Numeral} reads the rest. */
final class NumberParser extends ScalarParser {
    private static final int LONG_DIGITS = Type.MAX_LONG_PRECISION;

    private final Numeral numeral = new Numeral();
    private final Rule rule;
    private final int scale;
    private final long largest;

    NumberParser(Type type, Rule rule) {
        super(type);
        this.rule = rule;
        scale = type.scale();
        largest = switch (type.kind()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INT -> Integer.MAX_VALUE;
            case DECIMAL -> wide ? Long.MAX_VALUE : Int128.tenTo(type.precision()) - 1;
            default -> Long.MAX_VALUE;
        };
    }

    @Override
    int readPlain(BytesColumn fields, int first, int rows, long[] highs, long[] lows) {
        byte[] data = fields.data();
        int[] starts = fields.starts();
        int[] ends = fields.ends();
        boolean[] nulls = fields.nulls();
        for (int row = first; row < rows; row++) {
            int from = starts[row];
            int to = ends[row];
            if (from == to || (nulls != null && nulls[row])) {
                return row;
            }
            boolean negative = data[from] == '-';
            from += negative ? 1 : 0;
            long value = scale == 0 ? whole(data, from, to) : unscaled(data, from, to);
            if (value < 0 || value > largest) {
                return row;
            }
            value = negative ? -value : value;
            if (wide) {
                highs[row] = value >> 63;
            }
            lows[row] = value;
        }
        return rows;
    }

    private static long whole(byte[] data, int from, int to) {
        return from == to || to - from > LONG_DIGITS ? -1 : Digits.read(data, from, to);
    }

    private long unscaled(byte[] data, int from, int to) {
        int point = Math.max(from, to - scale - 1);
        while (point < to && data[point] != '.') {
            point++;
        }
        if (point == from || point - from + scale > LONG_DIGITS) {
            return -1;
        }
        int fractionFrom = Math.min(point + 1, to);
        long whole = Digits.read(data, from, point);
        long fraction = Digits.read(data, fractionFrom, to);
        return (whole | fraction) < 0
                ? -1
                : whole * Int128.tenTo(scale) + fraction * Int128.tenTo(scale - (to - fractionFrom));
    }

    @Override
    boolean read(byte[] data, int from, int to) {
        boolean rounds = type.isDecimal() && rule != Rule.EXACT;
        if (!numeral.scan(data, from, to) || !numeral.scaleTo(scale, rounds)) {
            return false;
        }
        // A spreadsheet saves a long id as 1.23457E+11: its digits are lost, so that is no integer field.
        if (type.isInteger() && rule != Rule.EXACT && numeral.hasExponent()) {
            return false;
        }
        high = numeral.scaled().high();
        low = numeral.scaled().low();
        return (numeral.exact() || rounds || rule == Rule.CAST)
                && numeral.scaled().fits(type);
    }
}
