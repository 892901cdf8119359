package io.unskew.stage;

import io.unskew.data.Batch;
import io.unskew.data.LongColumn;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.expr.Evaluator;
import io.unskew.expr.Expr;
import io.unskew.expr.Projection;
import io.unskew.expr.SortKey;
import io.unskew.order.ExternalSort;
import java.util.List;
import java.util.stream.LongStream;

/** The steps that every kind of job uses. */
public final class Steps {
    private Steps() {}

    public record Filter(Expr condition) implements Step {
        @Override
        public Sink open(Task task, Sink next) {
            Evaluator evaluator = Projection.evaluator(condition, task);
            return Sink.mapping(
                    batch -> {
                        int[] rows = new int[batch.rows()];
                        return batch.keep(rows, evaluator.select(batch, rows));
                    },
                    next);
        }
    }

    public record Project(List<Expr> exprs) implements Step {
        public Project {
            exprs = List.copyOf(exprs);
        }

        @Override
        public Sink open(Task task, Sink next) {
            return Sink.mapping(new Projection(exprs, task)::apply, next);
        }
    }

    /** Appends a bigint that tells the row from all others. */
    public record NumberRows() implements Step {
        @Override
        public Sink open(Task task, Sink next) {
            return Sink.mapping(
                    batch -> {
                        long first = task.reserveRowIds(batch.rows());
                        return batch.beside(new LongColumn(
                                LongStream.range(first, first + batch.rows()).toArray(), null));
                    },
                    next);
        }
    }

    /** Sorts all the rows that reach it, stably. */
    public record Sort(List<Type> types, List<SortKey> order) implements Step {
        @Override
        public Sink open(Task task, Sink next) {
            return new ExternalSort(types, order, task, next);
        }

        @Override
        public int buffers() {
            return 1;
        }
    }

    /** Keeps the rows from place {@code from} up to place {@code to}. */
    public record Limit(long from, long to) implements Step {
        @Override
        public Sink open(Task task, Sink next) {
            return new Sink() {
                private long seen;

                @Override
                public void accept(Batch batch) {
                    int start = Math.clamp(from - seen, 0, batch.rows());
                    int end = Math.clamp(to - seen, 0, batch.rows());
                    seen += batch.rows();
                    if (start < end) {
                        next.accept(batch.slice(start, end));
                    }
                }

                @Override
                public void finish() {
                    next.finish();
                }

                @Override
                public boolean wantsMore() {
                    return seen < to;
                }
            };
        }
    }
}
