package io.unskew.groupby;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.Int128;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.data.WideColumn;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Casts;
import io.unskew.expr.Expr;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/** One aggregate function as folds: how a row's arguments become a state, and how a group's state becomes its result. */
record Measure(AggregateCall call) implements Serializable {
    /** The values that it reads of each row. */
    List<Expr> arguments() {
        return switch (call.kind()) {
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP, PERCENTILE ->
                List.of(call.distinct() ? value() : Casts.cast(value(), Type.DOUBLE));
            case COUNT, SUM, AVG, MIN, MAX, APPROX_COUNT_DISTINCT -> call.arguments();
        };
    }

    private Expr value() {
        return call.arguments().getFirst();
    }

    List<Fold> folds() {
        return switch (call.kind()) {
            case COUNT -> List.of(Fold.COUNT);
            case SUM -> List.of(sumFold());
            case AVG -> List.of(sumFold(), Fold.COUNT);
            case MIN -> List.of(new Fold(Fold.Kind.MIN, call.type()));
            // A percentile is computed apart, and only carried to its group's row.
            case MAX, PERCENTILE -> List.of(new Fold(Fold.Kind.MAX, call.type()));
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> List.of(Fold.MOMENTS);
            case APPROX_COUNT_DISTINCT -> List.of(Fold.SKETCH);
        };
    }

    private Fold sumFold() {
        return value().type().isFloating() ? Fold.FLOATING_SUM : Fold.EXACT_SUM;
    }

    /** The expressions over a row's distinct values that {@link #lift} takes. */
    List<Expr> liftInputs(List<Expr> values) {
        return folds().contains(Fold.MOMENTS) ? List.of(Casts.cast(values.getFirst(), Type.DOUBLE)) : values;
    }

    List<Column> lift(Batch arguments) {
        int rows = arguments.rows();
        return switch (call.kind()) {
            case COUNT -> List.of(ones(arguments));
            case SUM -> List.of(summand(arguments.column(0), rows));
            case AVG -> List.of(summand(arguments.column(0), rows), ones(arguments));
            case MIN, MAX, PERCENTILE -> arguments.columns();
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
                List.of(
                        LongColumn.ofDoubles(rows, _ -> 1, arguments.anyNull()),
                        arguments.column(0),
                        new LongColumn(new long[rows], null));
            case APPROX_COUNT_DISTINCT -> List.of(Sketches.lift(value().type(), arguments.column(0), rows));
        };
    }

    static Column ones(Batch arguments) {
        long[] ones = new long[arguments.rows()];
        Arrays.fill(ones, 1);
        return new LongColumn(ones, arguments.anyNull());
    }

    private Column summand(Column column, int rows) {
        if (value().type().isFloating() || !(column instanceof LongColumn longs)) {
            return column;
        }
        long[] signs = new long[rows];
        for (int row = 0; row < rows; row++) {
            signs[row] = longs.values()[row] >> 63;
        }
        return new WideColumn(signs, longs.values(), longs.nulls());
    }

    Column result(Batch state) {
        Column first = state.column(0);
        return switch (call.kind()) {
            case COUNT, MIN, MAX, PERCENTILE -> first;
            case SUM -> first instanceof WideColumn sums ? exactSum(sums, state.rows()) : first;
            case AVG -> average(first, ((LongColumn) state.column(1)).values(), state.rows());
            case VAR_POP -> variance(state, 0, false);
            case VAR_SAMP -> variance(state, 1, false);
            case STDDEV_POP -> variance(state, 0, true);
            case STDDEV_SAMP -> variance(state, 1, true);
            case APPROX_COUNT_DISTINCT -> Sketches.estimates((BytesColumn) first, state.rows());
        };
    }

    private Column exactSum(WideColumn sums, int rows) {
        Type type = call.type();
        Int128 sum = new Int128();
        for (int row = 0; row < rows; row++) {
            sum.set(sums, row);
            if (!sum.fits(type)) {
                throw Sums.overflow(type);
            }
        }
        return type.layout() == Type.Layout.WIDE ? sums : new LongColumn(sums.low(), sums.nulls());
    }

    private Column average(Column sums, long[] counts, int rows) {
        Type type = call.type();
        if (!(sums instanceof WideColumn exact)) {
            return LongColumn.ofDoubles(rows, row -> ((LongColumn) sums).doubleAt(row) / counts[row], sums.nulls());
        }
        IntFunction<BigInteger> sum = row -> Values.unscaled(exact.high()[row], exact.low()[row]);
        if (!type.isDecimal()) {
            return LongColumn.ofDoubles(rows, row -> sum.apply(row).doubleValue() / counts[row], sums.nulls());
        }
        ColumnBuilder averages = new ColumnBuilder(type, rows);
        for (int row = 0; row < rows; row++) {
            Values.add(
                    type,
                    averages,
                    sums.isNull(row)
                            ? null
                            : new BigDecimal(sum.apply(row), value().type().scale())
                                    .divide(BigDecimal.valueOf(counts[row]), type.scale(), RoundingMode.HALF_UP));
        }
        return averages.build();
    }

    private static Column variance(Batch state, int lostDegrees, boolean root) {
        LongColumn counts = (LongColumn) state.column(0);
        LongColumn squares = (LongColumn) state.column(2);
        boolean[] nulls = new boolean[state.rows()];
        for (int row = 0; row < nulls.length; row++) {
            nulls[row] = counts.doubleAt(row) <= lostDegrees;
        }
        return LongColumn.ofDoubles(
                nulls.length,
                row -> {
                    double variance = squares.doubleAt(row) / (counts.doubleAt(row) - lostDegrees);
                    return root ? Math.sqrt(variance) : variance;
                },
                nulls);
    }
}
