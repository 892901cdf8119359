package io.unskew.data;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;

/** Reads floats and doubles. A finite number beyond the type's range is a misfit, not an infinity. */
final class FloatingParser extends ScalarParser {
    private final Numeral numeral = new Numeral();

    FloatingParser(Type type) {
        super(type);
    }

    @Override
    boolean read(byte[] data, int from, int to) {
        // The library also takes Java's "1d" and hexadecimal, and throws for the rest, so check the form first.
        if (numeral.scan(data, from, to)) {
            double value = type.kind() == Type.Kind.FLOAT
                    ? JavaFloatParser.parseFloat(data, from, to - from)
                    : JavaDoubleParser.parseDouble(data, from, to - from);
            low = Double.doubleToRawLongBits(value);
            return Double.isFinite(value);
        }
        int word = data[from] == '-' || data[from] == '+' ? from + 1 : from;
        if (isWord(data, word, to, "infinity") || isWord(data, word, to, "inf")) {
            low = Double.doubleToRawLongBits(data[from] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
            return true;
        }
        low = Double.doubleToRawLongBits(Double.NaN);
        return isWord(data, word, to, "nan");
    }
}
