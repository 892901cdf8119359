package io.unskew.plan;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Expr;
import io.unskew.expr.SortKey;
import io.unskew.join.JoinType;
import io.unskew.table.Destination;
import io.unskew.table.TableScan;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a query computes. Commands and HiveQL build the same nodes. Expressions name their input's columns by position.
 *
 * <p>A node that is the same object under several parents is computed once, so key maps of nodes by identity.
 */
public sealed interface Plan {
    Schema schema();

    List<Plan> inputs();

    /** Returns this node over other inputs with the same columns. */
    Plan with(List<Plan> inputs);

    /** A node with no input. */
    sealed interface Leaf extends Plan {
        @Override
        default List<Plan> inputs() {
            return List.of();
        }

        @Override
        default Plan with(List<Plan> inputs) {
            return this;
        }
    }

    /** A node with one input, whose columns it keeps unless it says otherwise. */
    sealed interface Unary extends Plan {
        Plan input();

        Plan over(Plan input);

        @Override
        default Schema schema() {
            return input().schema();
        }

        @Override
        default List<Plan> inputs() {
            return List.of(input());
        }

        @Override
        default Plan with(List<Plan> inputs) {
            return over(inputs.getFirst());
        }
    }

    record Scan(TableScan scan) implements Leaf {
        @Override
        public Schema schema() {
            return scan.schema();
        }
    }

    /** Constant rows, boxed as in {@link Values}. A SELECT with no FROM reads one row of no columns. */
    record Rows(Schema schema, List<List<@Nullable Object>> rows) implements Leaf {}

    record Filter(Plan input, Expr condition) implements Unary {
        @Override
        public Plan over(Plan input) {
            return new Filter(input, condition);
        }
    }

    record Project(Plan input, List<Expr> exprs, List<String> names) implements Unary {
        @Override
        public Schema schema() {
            return new Schema(IntStream.range(0, exprs.size())
                    .mapToObj(i -> new Field(names.get(i), exprs.get(i).type()))
                    .toList());
        }

        @Override
        public Plan over(Plan input) {
            return new Project(input, exprs, names);
        }
    }

    /** The condition reads the left side's columns, then the right side's. */
    record Join(JoinType type, Plan left, Plan right, Expr condition, Hint hint) implements Plan {
        public enum Hint {
            NONE,
            BROADCAST_LEFT,
            BROADCAST_RIGHT,
            STREAM_LEFT,
            STREAM_RIGHT
        }

        @Override
        public Schema schema() {
            return type.pairs() ? left.schema().concat(right.schema()) : left.schema();
        }

        @Override
        public List<Plan> inputs() {
            return List.of(left, right);
        }

        @Override
        public Plan with(List<Plan> inputs) {
            return new Join(type, inputs.get(0), inputs.get(1), condition, hint);
        }
    }

    /** Gives the keys, then the calls. With no keys it gives exactly one row; with no calls it is DISTINCT. */
    record Aggregate(Plan input, List<Expr> keys, List<AggregateCall> calls, List<String> names) implements Unary {
        @Override
        public Schema schema() {
            return new Schema(IntStream.range(0, names.size())
                    .mapToObj(i -> new Field(
                            names.get(i),
                            i < keys.size()
                                    ? keys.get(i).type()
                                    : calls.get(i - keys.size()).type()))
                    .toList());
        }

        @Override
        public Plan over(Plan input) {
            return new Aggregate(input, keys, calls, names);
        }
    }

    /** ORDER BY. The order lasts through projections, filters and a limit, up to a write. */
    record Sort(Plan input, List<SortKey> order) implements Unary {
        @Override
        public Plan over(Plan input) {
            return new Sort(input, order);
        }
    }

    /**
     * DISTRIBUTE BY and SORT BY: each key is in one file, and each file is in order. Either list may be empty.
     *
     * @param limitPerKey how many of each key's first rows to keep, or {@link #ALL}
     */
    record Distribute(Plan input, List<Expr> keys, List<SortKey> order, long limitPerKey) implements Unary {
        public static final long ALL = Long.MAX_VALUE;

        @Override
        public Plan over(Plan input) {
            return new Distribute(input, keys, order, limitPerKey);
        }
    }

    record Limit(Plan input, long offset, long count) implements Unary {
        @Override
        public Plan over(Plan input) {
            return new Limit(input, offset, count);
        }
    }

    /** UNION ALL of inputs with the same types, under the first one's names. */
    record Union(List<Plan> inputs) implements Plan {
        @Override
        public Schema schema() {
            return inputs.getFirst().schema();
        }

        @Override
        public Plan with(List<Plan> inputs) {
            return new Union(inputs);
        }
    }

    /** The root of a query. For a folder, the input's types are exactly the table's. */
    record Write(Plan input, Destination destination) implements Unary {
        @Override
        public Plan over(Plan input) {
            return new Write(input, destination);
        }
    }
}
