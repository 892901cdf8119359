package io.unskew.join;

import io.unskew.data.Batch;
import io.unskew.data.Sink;
import io.unskew.stage.Step;
import io.unskew.stage.Task;
import io.unskew.table.DataFile;
import java.util.List;

/**
 * Joins, semi joins or anti joins the passing rows with a small side from the distributed cache. It pays whenever that
 * side fits in memory: nothing is shuffled, so no key can be hot. The planner has measured the side, so it never spills,
 * and the output's order depends on nothing but the input's.
 */
public record MapSideJoin(JoinSpec spec, List<DataFile> broadcasts) implements Step {
    public MapSideJoin {
        if (spec.emitsAlone(spec.buffersLeft())) {
            throw new IllegalArgumentException(
                    "every task would output the broadcast side of a " + spec.type() + " join");
        }
    }

    @Override
    public Sink open(Task task, Sink next) {

        JoinTable table =
                task.broadcast(broadcasts, spec, JoinTable.class, blocks -> new JoinTable(spec, blocks, task));
        JoinProbe probe = new JoinProbe(spec, table, JoinOutput.all(next::accept), task);
        return new Sink() {
            @Override
            public void accept(Batch batch) {
                probe.join(batch);
            }

            @Override
            public void finish() {
                next.finish();
            }

            @Override
            public boolean wantsMore() {
                return next.wantsMore();
            }
        };
    }
}
