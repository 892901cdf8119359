package io.unskew.run;

import io.unskew.plan.JobPlan;
import io.unskew.table.Destination;
import java.time.Duration;
import java.util.List;

/**
 * What a run did.
 *
 * @param outputs one for each write, in order
 * @param phases the time of each part of the run, in order, such as listing, sampling, each job and the commit
 */
public record RunReport(List<Job> jobs, List<Output> outputs, List<Phase> phases, long badRows) {
    /** The lists have an entry for each reducer, and are empty for a job with none. */
    public record Job(
            JobPlan plan,
            int mappers,
            long rowsRead,
            List<Long> reducerRows,
            List<Long> reducerMillis,
            long shuffledBytes,
            long shuffledBlocks,
            long spilledBytes) {}

    /** @param folders those written, below the table's root and escaped; empty for a sink in the client */
    public record Output(Destination destination, long rows, int files, long bytes, List<String> folders) {}

    public record Phase(String name, Duration time) {}
}
