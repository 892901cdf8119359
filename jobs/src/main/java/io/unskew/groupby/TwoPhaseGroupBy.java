package io.unskew.groupby;

import io.unskew.data.Batch;
import io.unskew.data.Block;
import io.unskew.data.KeyEncoder;
import io.unskew.data.KeyIndex;
import io.unskew.data.LongColumn;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.expr.Expr;
import io.unskew.stage.BucketStep;
import io.unskew.stage.Step;
import io.unskew.stage.Steps;
import io.unskew.stage.Task;
import io.unskew.stage.UnionBucket;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Spreads hot groups over all reducers in a first job, and merges what is left of them in a second. A branch of values is
 * spread by value, so each reducer counts its own part of a group's distinct values. A branch of states is spread by a
 * salt. It pays when one group has more than a fair part of the shuffled rows.
 */
public final class TwoPhaseGroupBy {
    private TwoPhaseGroupBy() {}

    /**
     * A branch's first job.
     *
     * @param before runs in the mappers, and gives rows of the {@code shuffled} types
     * @param keys the leading columns, by which rows are routed
     * @param after runs in the reducers, and gives rows of the {@code result} types
     */
    public record FirstPhase(
            List<Step> before,
            List<Type> shuffled,
            List<Type> keys,
            BucketStep step,
            List<Step> after,
            List<Type> result) {}

    public static FirstPhase byValue(GroupBy.Branch branch) {
        List<Step> after =
                branch.isPercentile() ? List.of() : List.of(branch.fold(), new PartialAggregate(branch.folded()));
        List<Type> result =
                branch.isPercentile() ? branch.types() : branch.folded().types();
        return new FirstPhase(
                List.of(), branch.types(), branch.identity(), UnionBucket.of(branch.dedupe()), after, result);
    }

    public static FirstPhase bySalt(GroupBy.Branch branch, Block hotKeys) {
        GroupRows plain = branch.shuffled();
        GroupRows salted = new GroupRows(
                Stream.concat(Stream.of(Type.BIGINT), plain.keys().stream()).toList(), plain.folds());
        List<Expr> unsalted = IntStream.range(1, salted.types().size())
                .<Expr>mapToObj(i -> new Expr.ColumnRef(i, salted.types().get(i)))
                .toList();
        return new FirstPhase(
                List.of(new SaltHotGroups(plain.keys(), hotKeys)),
                salted.types(),
                salted.keys(),
                UnionBucket.of(new FinalAggregate(salted)),
                List.of(new Steps.Project(unsalted)),
                plain.types());
    }

    /** What a reducer of the second job does. */
    public static BucketStep secondPhase(GroupBy groupBy) {
        return groupBy.merging(groupBy.branches().stream()
                .map(branch -> branch.isPercentile() ? List.of(branch.fold(), branch.pad()) : List.of(branch.pad()))
                .toList());
    }

    /**
     * Puts a salt before each row: 0, or for a hot group a number of the mapper's own. All of a mapper's states of one group
     * so take one route, however its pre-aggregation happened to cut them up.
     */
    private record SaltHotGroups(List<Type> keys, Block hotKeys) implements Step {
        @Override
        public Sink open(Task task, Sink next) {
            KeyEncoder encoder = new KeyEncoder(keys);
            KeyIndex hot = KeyIndex.of(keys, hotKeys);
            long salt = task.nextSeed();
            return Sink.mapping(
                    batch -> {
                        int[] found = hot.find(encoder.encode(batch.columns(0, keys.size())));
                        long[] salts = Arrays.stream(found)
                                .mapToLong(key -> key == KeyIndex.ABSENT ? 0 : salt)
                                .toArray();
                        return new Batch(List.of(new LongColumn(salts, null)), batch.rows()).beside(batch);
                    },
                    next);
        }
    }
}
