package io.unskew.sort;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Sink;
import io.unskew.data.Workspace;
import io.unskew.expr.Expr;
import io.unskew.expr.SortKey;
import io.unskew.order.SortKeyEncoder;
import io.unskew.stage.Step;
import io.unskew.stage.Task;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Keeps the first rows of each run of equal keys. With no keys, all rows are one run. */
public record FirstOfEachKey(List<Expr> keys, long limit) implements Step {
    @Override
    public Sink open(Task task, Sink next) {
        return Sink.mapping(filter(task), next);
    }

    UnaryOperator<Batch> filter(Workspace workspace) {
        SortKeyEncoder encoder = new SortKeyEncoder(
                keys.stream().map(key -> SortKey.of(key, false)).toList(), workspace);
        return new UnaryOperator<>() {
            private byte[] lastKey = {};
            private long seen;

            @Override
            public Batch apply(Batch batch) {
                BytesColumn encoded = encoder.encode(batch);
                byte[] previous = lastKey;
                int from = 0;
                int to = previous.length;
                int[] kept = new int[batch.rows()];
                int count = 0;
                for (int row = 0; row < kept.length; row++) {
                    boolean same = Arrays.equals(
                            previous, from, to, encoded.data(), encoded.starts()[row], encoded.ends()[row]);
                    seen = same ? seen + 1 : 1;
                    kept[count] = row;
                    count += seen <= limit ? 1 : 0;
                    previous = encoded.data();
                    from = encoded.starts()[row];
                    to = encoded.ends()[row];
                }
                lastKey = Arrays.copyOfRange(previous, from, to);
                return batch.keep(kept, count);
            }
        };
    }
}
