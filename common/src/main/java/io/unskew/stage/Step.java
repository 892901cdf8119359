package io.unskew.stage;

import io.unskew.data.Sink;
import io.unskew.table.DataFile;
import java.io.Serializable;
import java.util.List;

/** An operator with one input, which may run in a mapper or a reducer. */
public interface Step extends Serializable {
    Sink open(Task task, Sink next);

    /** How many memory budgets it needs. */
    default int buffers() {
        return 0;
    }

    /** Whether it only lightens a later shuffle, so that a sample of that shuffle's keys leaves it out. */
    default boolean optional() {
        return false;
    }

    /** The files that it needs from the distributed cache. */
    default List<DataFile> broadcasts() {
        return List.of();
    }

    static Sink open(List<Step> steps, Task task, Sink end) {
        Sink sink = end;
        for (Step step : steps.reversed()) {
            sink = step.open(task, sink);
        }
        return sink;
    }

    static int buffers(List<Step> steps) {
        return steps.stream().mapToInt(Step::buffers).sum();
    }
}
