package io.unskew.table.columnar;

import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.Int128;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Unscaled decimals as big-endian two's complement, which is how Parquet and Avro store them. */
public final class DecimalBytes {
    public static final int MAX_LENGTH = 16;

    private DecimalBytes() {}

    /** A decimal that Hive has no type for is treated as a nested column is: it may be there, but is not read. */
    public static Type type(int precision, int scale) {
        return precision > Type.MAX_PRECISION
                ? Type.nested("decimal(" + precision + "," + scale + ")")
                : Type.decimal(precision, scale);
    }

    /** Returns the fewest bytes that hold every decimal of this many digits. */
    public static int length(int precision) {
        return BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1;
    }

    public static Column decode(BytesColumn stored, int rows, Type type) {
        ColumnBuilder into = new ColumnBuilder(type, rows);
        Int128 value = new Int128();
        for (int row = 0; row < rows; row++) {
            if (stored.isNull(row)) {
                into.addNull();
            } else {
                decode(stored.data(), stored.starts()[row], stored.ends()[row], value);
                if (!value.fits(type)) {
                    throw new UnskewException("a value has more digits than the file's own type for it, " + type);
                }
                value.addTo(type, into);
            }
        }
        return into.build();
    }

    public static void decode(byte[] data, int from, int to, Int128 into) {
        long low = from < to && data[from] < 0 ? -1 : 0;
        long high = low;
        for (int at = from; at < to; at++) {
            if (high >> 55 != high >> 63) {
                throw new UnskewException("a decimal has more than %d digits".formatted(Type.MAX_PRECISION));
            }
            high = high << 8 | low >>> 56;
            low = low << 8 | (data[at] & 0xFF);
        }
        into.set(high, low);
    }

    /** Moves a value from its scale to the type's. Returns whether the type holds it exactly. */
    public static boolean rescale(Int128 value, int scale, Type type) {
        int shift = type.scale() - scale;
        return (shift >= 0 ? value.scaleUp(shift) : value.scaleDown(-shift, RoundingMode.DOWN)) && value.fits(type);
    }

    /** Writes {@link #MAX_LENGTH} bytes, and returns how many of the last ones spell the value. */
    public static int encode(Int128 value, byte[] out, int at) {
        Bytes.putLong(out, at, Long.reverseBytes(value.high()));
        Bytes.putLong(out, at + Long.BYTES, Long.reverseBytes(value.low()));
        long sign = value.high() >> 63;
        int spare = value.high() == sign
                ? Long.SIZE + Long.numberOfLeadingZeros(value.low() ^ sign)
                : Long.numberOfLeadingZeros(value.high() ^ sign);
        return (2 * Long.SIZE - spare) / Byte.SIZE + 1;
    }
}
