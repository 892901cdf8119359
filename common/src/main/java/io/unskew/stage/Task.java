package io.unskew.stage;

import io.unskew.data.Block;
import io.unskew.data.Workspace;
import io.unskew.table.DataFile;
import java.util.List;
import java.util.function.Function;

/** What a step may use of the task that runs it. */
public interface Task extends Workspace {
    /** Reserves numbers that no other row of this job's mappers has, and returns the first. A retry gets the same. */
    long reserveRowIds(int count);

    /**
     * Returns what {@code build} makes of the blocks of broadcast files. Tasks in one JVM with an equal purpose share the result, so it must
     * be safe to read from several threads.
     */
    <T> T broadcast(List<DataFile> files, Object purpose, Class<T> type, Function<List<Block>, T> build);
}
