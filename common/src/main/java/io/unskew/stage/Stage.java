package io.unskew.stage;

import io.unskew.data.Type;
import io.unskew.shuffle.Routing;
import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.Destination;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One MapReduce job: each input flows through its steps to outputs and lanes, and each lane is a shuffle whose reducers
 * feed a flow of their own. With no lanes it is map-only.
 *
 * @param rejects where rows that are set aside go, or null to only count them
 * @param maxBadRows a task fails once it alone has met more
 */
public record Stage(
        long seed,
        List<Input> inputs,
        List<Lane> lanes,
        List<Output> outputs,
        BadRows.Policy badRows,
        long maxBadRows,
        @Nullable Path rejects)
        implements Serializable {

    public record Input(Source source, Flow flow) implements Serializable {}

    /**
     * One shuffle. Lanes share a job, and so a scan, but no buckets.
     *
     * @param reducers how many of the job's reducers it uses, from the first
     * @param tags the columns of each tag's rows
     */
    public record Lane(int reducers, Routing routing, List<List<Type>> tags, BucketStep step, Flow flow)
            implements Serializable {}

    /** Files that tasks write into {@code staging}, in the table's format. */
    public record Output(Destination.Folder folder, Path staging) implements Serializable {}

    public int reducers() {
        return lanes.stream().mapToInt(Lane::reducers).max().orElse(0);
    }

    /** The files that every task reads whole. */
    public List<DataFile> broadcasts() {
        return Stream.concat(inputs.stream().map(Input::flow), lanes.stream().map(Lane::flow))
                .flatMap(Flow::steps)
                .flatMap(step -> step.broadcasts().stream())
                .distinct()
                .toList();
    }
}
