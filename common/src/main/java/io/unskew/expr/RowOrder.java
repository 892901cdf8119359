package io.unskew.expr;

import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.Int128;
import io.unskew.data.Type;
import io.unskew.data.WideColumn;
import java.util.Arrays;

/** Orders a row of one column against a row of another, of the same type. Neither may be null. */
interface RowOrder {
    int compare(int left, int right);

    static RowOrder of(Type type, Column a, Column b) {
        if (a instanceof BytesColumn x && b instanceof BytesColumn y) {
            return (i, j) ->
                    Arrays.compareUnsigned(x.data(), x.starts()[i], x.ends()[i], y.data(), y.starts()[j], y.ends()[j]);
        }
        if (a instanceof WideColumn x && b instanceof WideColumn y) {
            return (i, j) -> Int128.compare(x.high()[i], x.low()[i], y.high()[j], y.low()[j]);
        }
        long[] x = Kernel.longs(a);
        long[] y = Kernel.longs(b);
        // Adding zero turns -0.0 into 0.0, and Double.compare makes NaN equal to itself and greatest.
        return type.isFloating()
                ? (i, j) -> Double.compare(Double.longBitsToDouble(x[i]) + 0.0, Double.longBitsToDouble(y[j]) + 0.0)
                : (i, j) -> Long.compare(x[i], y[j]);
    }
}
