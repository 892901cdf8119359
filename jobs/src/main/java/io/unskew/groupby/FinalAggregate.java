package io.unskew.groupby;

import io.unskew.data.Batch;
import io.unskew.data.Sink;
import io.unskew.data.SpillFile;
import io.unskew.data.SpillPartitions;
import io.unskew.data.Workspace;
import io.unskew.stage.Step;
import io.unskew.stage.Task;
import org.jspecify.annotations.Nullable;

/** Gives one row for each group. Groups that outgrow the budget spill, split by key, and each part is folded in turn. */
record FinalAggregate(GroupRows shape) implements Step {
    @Override
    public Sink open(Task task, Sink next) {
        return new Folding(shape, task, 0, next);
    }

    @Override
    public int buffers() {
        return 1;
    }

    private static final class Folding implements Sink {
        /** So few groups are kept whatever their size, or splitting could go on for ever. */
        private static final int FEW = 4;

        private final GroupRows shape;
        private final Workspace workspace;
        private final int level;
        private final Sink next;
        private GroupTable table;
        private @Nullable SpillPartitions spilled;

        Folding(GroupRows shape, Workspace workspace, int level, Sink next) {
            this.shape = shape;
            this.workspace = workspace;
            this.level = level;
            this.next = next;
            table = new GroupTable(shape, 0);
        }

        @Override
        public void accept(Batch batch) {
            table.add(batch);
            if (table.size() > FEW && table.outgrows(workspace.memory())) {
                spill();
            }
        }

        private SpillPartitions spill() {
            SpillPartitions parts = spilled == null ? new SpillPartitions(workspace, shape.types(), level) : spilled;
            spilled = parts;
            table.emit(workspace, batch -> parts.add(batch, table.keys(batch)));
            table = new GroupTable(shape, 0);
            return parts;
        }

        @Override
        public void finish() {
            if (spilled == null) {
                table.emit(workspace, next::accept);
                table = new GroupTable(shape, 0);
            } else {
                for (SpillFile part : spill().files()) {
                    Folding inner = new Folding(shape, workspace, level + 1, Sink.of(next::accept));
                    part.read(inner::accept);
                    part.delete();
                    inner.finish();
                }
            }
            next.finish();
        }
    }
}
