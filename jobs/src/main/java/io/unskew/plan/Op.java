package io.unskew.plan;

import io.unskew.expr.Expr;
import io.unskew.expr.SortKey;
import io.unskew.groupby.GroupBy;
import io.unskew.join.JoinSpec;
import io.unskew.shuffle.Forecast;
import io.unskew.shuffle.Routing;
import io.unskew.shuffle.Sample;
import io.unskew.stage.BucketStep;
import io.unskew.stage.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Node} does. */
sealed interface Op {
    record Read(Dataset data) implements Op {}

    /** @param held the memory that the broadcast table takes */
    record Apply(
            Step step,
            String action,
            String reason,
            @Nullable Dataset broadcast,
            double held) implements Op {
        Apply(Step step, String action, String reason) {
            this(step, action, reason, null, 0);
        }
    }

    record Union() implements Op {}

    /** Its input is to be written out and measured, for a map-side join. */
    record Broadcast() implements Op {}

    /** @param index which of the run's writes it is */
    record Write(int index, String name) implements Op {}

    /** Work that takes a shuffle. */
    sealed interface Shuffle extends Op {}

    /** @param fuses whether joins below it on the same key may share its job */
    record Join(JoinSpec spec, Plan.Join.Hint hint, String condition, boolean fuses) implements Shuffle {
        Join with(JoinSpec other) {
            return new Join(other, hint, condition, fuses);
        }
    }

    /** Its inputs are the grouping's branches. */
    record Group(GroupBy groupBy, String keys, boolean secondPhase) implements Shuffle {}

    /** A total order if it has no keys to distribute by. */
    record Order(List<Expr> keys, List<SortKey> order, String action) implements Shuffle {}

    /** Brings all rows to one reducer. */
    record Gather(List<Step> steps, String action) implements Shuffle {}

    /** A shuffle whose routing is decided. Its inputs are in the order of their tags. */
    record Exchange(
            String name,
            int reducers,
            Routing routing,
            BucketStep step,
            Forecast forecast,
            Sample size,
            List<JobPlan.Step> notes)
            implements Shuffle {}
}
