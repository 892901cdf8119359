package io.unskew.groupby;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.LongColumn;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.expr.Casts;
import io.unskew.expr.Evaluator;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.expr.SortKey;
import io.unskew.order.ExternalSort;
import io.unskew.stage.Step;
import io.unskew.stage.Steps;
import io.unskew.stage.Task;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Computes exact percentiles, interpolated as Hive does, from rows of (keys, value, count). Each group's total is sorted
 * in ahead of its values, so one pass finds the wanted ranks, however large the group.
 *
 * @param distinct whether each row counts once
 */
record Percentiles(List<Type> keys, Type valueType, List<Double> fractions, boolean distinct) implements Step {
    @Override
    public Sink open(Task task, Sink next) {
        int value = keys.size();
        List<Type> sortedTypes = Stream.concat(keys.stream(), Stream.of(Type.DOUBLE, Type.BIGINT))
                .toList();
        List<SortKey> order = IntStream.rangeClosed(0, value)
                .mapToObj(i -> new SortKey(new Expr.ColumnRef(i, sortedTypes.get(i)), false, true))
                .toList();
        Sink sort = new ExternalSort(sortedTypes, order, task, new Walk(next));
        Sink totals = new FinalAggregate(new GroupRows(keys, List.of(Fold.COUNT)))
                .open(
                        task,
                        Sink.mapping(
                                batch -> batch.columns(0, value)
                                        .beside(Column.allNull(Type.DOUBLE, batch.rows()))
                                        .beside(batch.column(value)),
                                sort));
        Evaluator asDouble = Evaluator.of(Casts.cast(new Expr.ColumnRef(value, valueType), Type.DOUBLE), 0);
        Sink values =
                new Steps.Filter(Functions.call("isnotnull", new Expr.ColumnRef(value, Type.DOUBLE))).open(task, sort);
        return new Sink() {
            @Override
            public void accept(Batch batch) {
                Column counts = distinct
                        ? Measure.ones(batch.columns(value, value + 1))
                        : batch.column(value + 1).withNulls(batch.column(value).nulls());
                values.accept(
                        batch.columns(0, value).beside(asDouble.evaluate(batch)).beside(counts));
                totals.accept(batch.columns(0, value).beside(counts));
            }

            @Override
            public void finish() {
                totals.finish();
            }
        };
    }

    @Override
    public int buffers() {
        return 2;
    }

    /** Reads each group's total, marked by a null value, and then its values. It outputs the group at its last row. */
    private final class Walk implements Sink {
        private final Sink next;
        private final double[] results = new double[fractions.size()];
        private long total;
        private long passed;

        Walk(Sink next) {
            this.next = next;
        }

        @Override
        public void accept(Batch batch) {
            LongColumn values = (LongColumn) batch.column(keys.size());
            long[] counts = ((LongColumn) batch.column(keys.size() + 1)).values();
            List<ColumnBuilder> builders = fractions.stream()
                    .map(_ -> new ColumnBuilder(Type.DOUBLE, batch.rows()))
                    .toList();
            int[] lastRows = new int[batch.rows()];
            int groups = 0;
            for (int row = 0; row < batch.rows(); row++) {
                if (values.isNull(row)) {
                    total = counts[row];
                    passed = 0;
                    Arrays.fill(results, 0);
                } else {
                    pass(values.doubleAt(row), counts[row]);
                }
                if (passed == total) {
                    lastRows[groups++] = row;
                    for (int i = 0; i < results.length; i++) {
                        Values.add(Type.DOUBLE, builders.get(i), total == 0 ? null : results[i]);
                    }
                }
            }
            if (groups > 0) {
                Batch found =
                        new Batch(builders.stream().map(ColumnBuilder::build).toList(), groups);
                next.accept(
                        batch.columns(0, keys.size()).gather(lastRows, groups).beside(found));
            }
        }

        private void pass(double value, long count) {
            for (int i = 0; i < results.length; i++) {
                double rank = fractions.get(i) * (total - 1);
                double below = Math.floor(rank);
                double above = Math.ceil(rank);
                boolean hasBelow = passed <= below && below < passed + count;
                boolean hasAbove = passed <= above && above < passed + count;
                if (hasBelow) {
                    results[i] = value;
                } else if (hasAbove && results[i] != value) {
                    results[i] = (above - rank) * results[i] + (rank - below) * value;
                }
            }
            passed += count;
        }

        @Override
        public void finish() {
            next.finish();
        }
    }
}
