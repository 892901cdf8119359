package io.unskew.groupby;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.Sink;
import io.unskew.expr.Expr;
import io.unskew.expr.Projection;
import io.unskew.stage.Step;
import io.unskew.stage.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Turns each row into a group of its own: its keys, then each measure's state.
 *
 * @param inputs for each measure, what it reads
 */
record Lift(List<Expr> keys, List<Measure> measures, List<List<Expr>> inputs) implements Step {
    @Override
    public Sink open(Task task, Sink next) {
        List<Expr> distinct = Stream.concat(keys.stream(), inputs.stream().flatMap(List::stream))
                .distinct()
                .toList();
        Projection projection = new Projection(distinct, task);
        List<Integer> keyColumns = keys.stream().map(distinct::indexOf).toList();
        List<List<Integer>> inputColumns = inputs.stream()
                .map(exprs -> exprs.stream().map(distinct::indexOf).toList())
                .toList();
        return Sink.mapping(
                batch -> {
                    Batch values = projection.apply(batch);
                    List<Column> columns =
                            new ArrayList<>(values.select(keyColumns).columns());
                    for (int i = 0; i < measures.size(); i++) {
                        columns.addAll(measures.get(i).lift(values.select(inputColumns.get(i))));
                    }
                    return new Batch(columns, batch.rows());
                },
                next);
    }
}
