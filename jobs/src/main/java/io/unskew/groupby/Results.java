package io.unskew.groupby;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.Sink;
import io.unskew.stage.Step;
import io.unskew.stage.Task;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns each group's states into its aggregates. With no keys there is one group even when there were no rows, so the
 * step then runs in one task only.
 *
 * @param stateColumns for each measure, the column where its state starts
 */
record Results(GroupRows shape, List<Measure> measures, List<Integer> stateColumns) implements Step {
    @Override
    public Sink open(Task task, Sink next) {
        return new Sink() {
            private boolean any;

            @Override
            public void accept(Batch batch) {
                any = true;
                List<Column> columns =
                        new ArrayList<>(batch.columns().subList(0, shape.keys().size()));
                for (int i = 0; i < measures.size(); i++) {
                    columns.add(measures.get(i)
                            .result(batch.columns(
                                    stateColumns.get(i), batch.columns().size())));
                }
                next.accept(new Batch(columns, batch.rows()));
            }

            @Override
            public void finish() {
                if (!any && shape.keys().isEmpty()) {
                    GroupTable nothing = new GroupTable(shape, 0);
                    nothing.add(Batch.allNull(shape.types(), 1));
                    nothing.emit(task, this::accept);
                }
                next.finish();
            }
        };
    }
}
