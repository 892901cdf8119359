package io.unskew.sort;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.Workspace;
import io.unskew.expr.Expr;
import io.unskew.expr.SortKey;
import io.unskew.order.SortBuffer;
import io.unskew.order.SortKeyEncoder;
import io.unskew.stage.Step;
import io.unskew.stage.Task;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Drops, in a mapper, rows that cannot be among the first {@code limit} of their key, or of all rows when there are no
 * keys. It sorts a bounded buffer now and then. With no keys it also remembers the last row that made the cut, and most
 * rows are then dropped by one comparison.
 *
 * @param order starts with the keys
 */
public record TopN(List<Type> types, List<Expr> keys, List<SortKey> order, long limit) implements Step {
    private static final int FEW_ROWS = 1 << 13;
    private static final int CACHED_ROWS = 1 << 17;

    @Override
    public Sink open(Task task, Sink next) {
        return new Pruning(this, task, next);
    }

    @Override
    public int buffers() {
        return 1;
    }

    @Override
    public boolean optional() {
        return true;
    }

    private static final class Pruning implements Sink {
        private final TopN plan;
        private final Workspace workspace;
        private final Sink next;
        private final SortBuffer buffer;
        private final SortKeyEncoder encoder;
        private final long pruneAt;
        private byte @Nullable [] cutOff;

        Pruning(TopN plan, Workspace workspace, Sink next) {
            this.plan = plan;
            this.workspace = workspace;
            this.next = next;
            buffer = new SortBuffer(plan.types, plan.order, workspace);
            encoder = new SortKeyEncoder(plan.order, workspace);
            pruneAt =
                    Math.max(plan.keys.isEmpty() ? FEW_ROWS : CACHED_ROWS, 4 * Math.min(plan.limit, Integer.MAX_VALUE));
        }

        @Override
        public void accept(Batch batch) {
            Batch candidates = cutOff == null ? batch : before(cutOff, batch);
            if (candidates.rows() > 0) {
                buffer.add(candidates);
            }
            if (buffer.rows() >= pruneAt || buffer.fills(0.6)) {
                prune(buffer::add);
                if (2L * buffer.rows() >= pruneAt || buffer.fills(0.3)) {
                    buffer.drain(next::accept);
                }
            }
        }

        @Override
        public void finish() {
            prune(next::accept);
            next.finish();
        }

        private Batch before(byte[] key, Batch batch) {
            BytesColumn keys = encoder.encode(batch);
            int[] rows = new int[batch.rows()];
            int count = 0;
            for (int row = 0; row < rows.length; row++) {
                if (Arrays.compareUnsigned(keys.data(), keys.starts()[row], keys.ends()[row], key, 0, key.length) < 0) {
                    rows[count++] = row;
                }
            }
            return batch.keep(rows, count);
        }

        private void prune(Consumer<Batch> survivors) {
            UnaryOperator<Batch> first = new FirstOfEachKey(plan.keys, plan.limit).filter(workspace);
            buffer.drain(batch -> {
                Batch kept = first.apply(batch);
                if (kept.rows() > 0) {
                    if (plan.keys.isEmpty() && kept.rows() < batch.rows()) {
                        cutOff = encoder.encode(kept).bytesAt(kept.rows() - 1);
                    }
                    survivors.accept(kept);
                }
            });
        }
    }
}
