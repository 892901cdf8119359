package io.unskew.expr;

import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.Int128;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.Values;
import io.unskew.data.WideColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a function row by row, and shows it the current row's arguments. The function gives at most one result; if it
 * gives none the result is null.
 */
final class Row implements Kernel {
    /** The longest string that a function may build. */
    static final int MAX_BYTES = 16 << 20;
    /** The most that one call may build for one batch. */
    private static final int MAX_BATCH_BYTES = 256 << 20;

    private final Expr.Call call;
    private final boolean strict;
    private final Consumer<Row> body;
    private final Int128 number = new Int128();
    private Column[] arguments = {};
    private ColumnBuilder results;
    private int row;
    private byte[] built = {};
    private int builtLength;

    Row(Expr.Call call, boolean strict, Consumer<Row> body) {
        this.call = call;
        this.strict = strict;
        this.body = body;
        results = new ColumnBuilder(call.type(), 0);
    }

    @Override
    public Column apply(Column[] columns, int rows) {
        arguments = columns;
        results = new ColumnBuilder(call.type(), rows);
        boolean[] nulls = strict ? Kernel.anyNull(columns, rows) : null;
        for (row = 0; row < rows; row++) {
            if (nulls == null || !nulls[row]) {
                builtLength = 0;
                body.accept(this);
            }
            if (results.size() == row) {
                results.addNull();
            } else if (results.bytes() > MAX_BATCH_BYTES) {
                throw new UnskewException("%s builds more than %d MB for %d rows, which is over the limit"
                        .formatted(call.function(), MAX_BATCH_BYTES >> 20, row + 1));
            }
        }
        return results.build();
    }

    Expr.Call call() {
        return call;
    }

    int count() {
        return arguments.length;
    }

    Type type(int argument) {
        return call.arguments().get(argument).type();
    }

    boolean isNull(int argument) {
        return arguments[argument].isNull(row);
    }

    @Nullable
    Object boxed(int argument) {
        return Values.get(type(argument), arguments[argument], row);
    }

    /** Reads an integer, a boolean or a date. */
    long integer(int argument) {
        return Kernel.longs(arguments[argument])[row];
    }

    long integerOr(int argument, long absent) {
        return argument < arguments.length ? integer(argument) : absent;
    }

    double real(int argument) {
        return Double.longBitsToDouble(integer(argument));
    }

    /** Reads an integer or a decimal into a number that the next such read reuses. */
    Int128 unscaled(int argument) {
        return number.set(arguments[argument], row);
    }

    BigDecimal decimal(int argument) {
        int scale = type(argument).scale();
        return unscaled(argument).isLong()
                ? BigDecimal.valueOf(number.low(), scale)
                : new BigDecimal(Values.unscaled(number.high(), number.low()), scale);
    }

    long seconds(int argument) {
        return ((WideColumn) arguments[argument]).high()[row];
    }

    int nanos(int argument) {
        return (int) ((WideColumn) arguments[argument]).low()[row];
    }

    byte[] data(int argument) {
        return ((BytesColumn) arguments[argument]).data();
    }

    int from(int argument) {
        return ((BytesColumn) arguments[argument]).starts()[row];
    }

    int to(int argument) {
        return ((BytesColumn) arguments[argument]).ends()[row];
    }

    int length(int argument) {
        return to(argument) - from(argument);
    }

    byte[] bytes(int argument) {
        return ((BytesColumn) arguments[argument]).bytesAt(row);
    }

    String string(int argument) {
        return LosslessText.decode(data(argument), from(argument), to(argument));
    }

    void give(long value) {
        results.addLong(value);
    }

    void give(boolean value) {
        results.addLong(value ? 1 : 0);
    }

    void giveReal(double value) {
        results.addDouble(call.type().kind() == Type.Kind.FLOAT ? (float) value : value);
    }

    void giveTime(long seconds, long nanos) {
        results.addWide(seconds, nanos);
    }

    /** Gives an integer or an unscaled decimal, if the call's type holds it. */
    boolean offer(Int128 value) {
        boolean fits = value.fits(call.type());
        if (fits) {
            value.addTo(call.type(), results);
        }
        return fits;
    }

    /** Gives a number rounded to the call's scale, if the call's type holds it. */
    boolean offer(BigDecimal value) {
        BigInteger unscaled =
                value.setScale(call.type().scale(), RoundingMode.HALF_UP).unscaledValue();
        return unscaled.bitLength() < 128
                && offer(number.set(unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue()));
    }

    void give(@Nullable String text) {
        if (text != null) {
            give(LosslessText.encode(text));
        }
    }

    void give(byte[] bytes) {
        give(bytes, 0, bytes.length);
    }

    void give(byte[] data, int from, int to) {
        results.addBytes(data, from, to);
    }

    void giveArgument(int argument) {
        results.add(arguments[argument], row);
    }

    /** Adds bytes to the string that {@link #giveBuilt} will give. */
    void append(byte[] data, int from, int to) {
        checkLength((long) builtLength + to - from);
        built = Bytes.withRoom(built, (long) builtLength + to - from);
        System.arraycopy(data, from, built, builtLength, to - from);
        builtLength += to - from;
    }

    void append(int argument) {
        append(data(argument), from(argument), to(argument));
    }

    /** Returns the bytes appended so far, to change in place. */
    byte[] built() {
        return built;
    }

    void giveBuilt() {
        give(built, 0, builtLength);
    }

    void checkLength(long bytes) {
        if (bytes > MAX_BYTES) {
            throw new UnskewException("%s would build a string of more than %d MB, which is over the limit"
                    .formatted(call.function(), MAX_BYTES >> 20));
        }
    }

    UnskewException overflow() {
        return ArithmeticKernels.overflow(call, arguments, row);
    }
}
