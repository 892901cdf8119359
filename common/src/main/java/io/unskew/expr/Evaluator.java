package io.unskew.expr;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.Values;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Computes an expression over batches. One thread uses an instance. */
public abstract class Evaluator {
    Evaluator() {}

    /** Each {@code rand()} depends only on the seed, its place in the expression and how many rows it has seen. */
    public static Evaluator of(Expr expr, long seed) {
        return compile(expr, new SplittableRandom(seed));
    }

    /** The column's arrays may be longer than the batch. */
    public final Column evaluate(Batch batch) {
        return evaluate(new Selection(batch, null, batch.rows()));
    }

    /** Stores the rows where this boolean is true, in order, and returns their count. Needs room for every row. */
    public final int select(Batch batch, int[] rows) {
        return select(new Selection(batch, null, batch.rows()), rows);
    }

    /** Returns one value for each selected row, without gaps. */
    abstract Column evaluate(Selection selection);

    int select(Selection selection, int[] positions) {
        Column truths = evaluate(selection);
        long[] values = Kernel.longs(truths);
        boolean[] nulls = truths.nulls();
        int count = 0;
        for (int i = 0; i < selection.rows(); i++) {
            positions[count] = i;
            count += nulls != null && nulls[i] ? 0 : (int) values[i];
        }
        return count;
    }

    private static Evaluator compile(Expr expr, SplittableRandom seeds) {
        if (!(expr instanceof Expr.Call call)) {
            return expr instanceof Expr.Literal literal
                    ? new Constant(literal)
                    : new Input(((Expr.ColumnRef) expr).index());
        }
        Evaluator[] arguments = new Evaluator[call.arguments().size()];
        // The kernel of IN holds its list, which may be long.
        int needed = call.function().equals("in") ? 1 : arguments.length;
        for (int i = 0; i < needed; i++) {
            arguments[i] = compile(call.arguments().get(i), seeds);
        }
        return switch (call.function()) {
            case "and" -> new Connective(arguments, false);
            case "or" -> new Connective(arguments, true);
            case "case", "if" -> new Choice(call.type(), arguments, true);
            case "coalesce" -> new Choice(call.type(), arguments, false);
            case "attempt" -> new Attempt(arguments[0]);
            case "rand" -> new Draws(call, seeds);
            default ->
                new Applied(
                        Objects.requireNonNull(
                                        Functions.definition(call.function()).kernel())
                                .apply(call),
                        Arrays.copyOf(arguments, needed));
        };
    }

    private static final class Input extends Evaluator {
        private final int index;

        Input(int index) {
            this.index = index;
        }

        @Override
        Column evaluate(Selection selection) {
            return selection.column(index);
        }
    }

    /** Columns never change, so one long enough serves every batch, and kernels need no second form for literals. */
    private static final class Constant extends Evaluator {
        private final Expr.Literal literal;
        private @Nullable Column column;
        private int capacity;

        Constant(Expr.Literal literal) {
            this.literal = literal;
        }

        @Override
        Column evaluate(Selection selection) {
            if (column == null || capacity < selection.rows()) {
                capacity = Math.max(selection.rows(), 2 * capacity);
                column = Values.repeat(literal.type(), literal.value(), capacity);
            }
            return column;
        }
    }

    private static final class Applied extends Evaluator {
        private final Kernel kernel;
        private final Evaluator[] arguments;

        Applied(Kernel kernel, Evaluator[] arguments) {
            this.kernel = kernel;
            this.arguments = arguments;
        }

        @Override
        Column evaluate(Selection selection) {
            Column[] columns = new Column[arguments.length];
            for (int i = 0; i < columns.length; i++) {
                columns[i] = arguments[i].evaluate(selection);
            }
            return kernel.apply(columns, selection.rows());
        }
    }

    /** See {@link Exprs#attempt}. */
    private static final class Attempt extends Evaluator {
        private final Evaluator condition;

        Attempt(Evaluator condition) {
            this.condition = condition;
        }

        @Override
        Column evaluate(Selection selection) {
            try {
                return condition.evaluate(selection);
            } catch (UnskewException leftToTheRealFilter) {
                return Values.repeat(Type.BOOLEAN, true, selection.rows());
            }
        }
    }

    /** With a seed of its own, {@code rand} gives Hive's sequence, which is {@link Random}'s. */
    private static final class Draws extends Evaluator {
        private final RandomGenerator random;

        Draws(Expr.Call call, SplittableRandom seeds) {
            random = !call.arguments().isEmpty()
                            && ((Expr.Literal) call.arguments().getFirst()).value() instanceof Long seed
                    ? new Random(seed)
                    : seeds.split();
        }

        @Override
        Column evaluate(Selection selection) {
            long[] values = new long[selection.rows()];
            for (int i = 0; i < values.length; i++) {
                values[i] = Double.doubleToRawLongBits(random.nextDouble());
            }
            return new LongColumn(values, null);
        }
    }
}
