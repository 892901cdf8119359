package io.unskew.plan;

import io.unskew.data.Schema;
import io.unskew.stage.Flow;
import io.unskew.stage.Stage;
import java.util.List;
import java.util.OptionalInt;

/**
 * The next job: a stage, but for where its files go.
 *
 * @param shuffleBytes as estimated
 * @param joinedBytes the most that a map-side join is estimated to give, which may be far more than it reads
 * @param prepares whether it only writes small sides for map-side joins
 */
public record PlannedJob(
        JobPlan plan,
        List<Input> inputs,
        List<Stage.Lane> lanes,
        List<Output> outputs,
        double shuffleBytes,
        double joinedBytes,
        boolean prepares) {
    public record Input(Dataset data, Flow flow) {}

    /** @param write which of the run's writes it is, or empty for rows that a later job reads */
    public record Output(String name, Schema schema, OptionalInt write) {}
}
