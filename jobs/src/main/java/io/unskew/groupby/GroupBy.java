package io.unskew.groupby;

import io.unskew.data.Type;
import io.unskew.expr.AggregateCall;
import io.unskew.expr.Expr;
import io.unskew.expr.Projection;
import io.unskew.stage.BucketStep;
import io.unskew.stage.Step;
import io.unskew.stage.Steps;
import io.unskew.stage.UnionBucket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The steps of one grouping. Its aggregates fall into branches that share the scan: one for all that fold row by row,
 * and one for each set of values that must first be made distinct, or counted for a percentile. Each branch is
 * pre-aggregated in the mappers and shuffled under a tag of its own.
 *
 * <p>In the one-phase plan, here, all branches of a group meet in one reducer. That pays unless a group has a large part
 * of all distinct values; see {@link TwoPhaseGroupBy}.
 */
public final class GroupBy {
    private final List<Expr> keys;
    private final List<Type> keyTypes;
    private final List<Branch> branches = new ArrayList<>();
    private final GroupRows shape;
    private final Results results;

    /** What the measures of one branch have in common. */
    private record Needs(List<Expr> values, boolean distinct, boolean percentile) {
        static Needs of(Measure measure) {
            boolean percentile = measure.call().kind() == AggregateCall.Kind.PERCENTILE;
            boolean distinct = measure.call().distinct();
            return new Needs(distinct || percentile ? measure.arguments() : List.of(), distinct, percentile);
        }
    }

    public GroupBy(List<Expr> keys, List<AggregateCall> calls) {
        this.keys = keys;
        keyTypes = Projection.types(keys);
        Map<Needs, List<Measure>> byNeeds = calls.stream()
                .distinct()
                .map(Measure::new)
                .collect(Collectors.groupingBy(Needs::of, LinkedHashMap::new, Collectors.toList()));
        if (calls.isEmpty()) {
            byNeeds.put(new Needs(List.of(), false, false), List.of());
        }
        List<Fold> folds = new ArrayList<>();
        Map<Measure, Integer> stateColumns = new HashMap<>();
        byNeeds.forEach((needs, measures) -> {
            branches.add(new Branch(needs, measures, Fold.types(folds).size()));
            for (Measure measure : measures) {
                stateColumns.put(measure, keys.size() + Fold.types(folds).size());
                folds.addAll(measure.folds());
            }
        });
        shape = new GroupRows(keyTypes, folds);
        List<Measure> measures = calls.stream().map(Measure::new).toList();
        results = new Results(
                shape, measures, measures.stream().map(stateColumns::get).toList());
    }

    /** Drops repeated rows, as far as a mapper can. */
    public static Step partialDistinct(List<Type> types) {
        return new PartialAggregate(new GroupRows(types, List.of()));
    }

    /** Drops all repeated rows. */
    public static Step distinct(List<Type> types) {
        return new FinalAggregate(new GroupRows(types, List.of()));
    }

    public List<Type> keyTypes() {
        return keyTypes;
    }

    public List<Branch> branches() {
        return branches;
    }

    /** What a reducer does in the one-phase plan. */
    public BucketStep onePhase() {
        return merging(branches.stream()
                .map(branch -> branch.hasValues()
                        ? List.of(branch.dedupe(), branch.fold(), branch.pad())
                        : List.of(branch.pad()))
                .toList());
    }

    /** Follows the reducers of either plan. */
    public Step results() {
        return results;
    }

    BucketStep merging(List<List<Step>> byBranch) {
        return new UnionBucket(byBranch, List.of(new FinalAggregate(shape)));
    }

    private static List<Expr> columns(List<Type> types, int first) {
        return IntStream.range(0, types.size())
                .<Expr>mapToObj(i -> new Expr.ColumnRef(first + i, types.get(i)))
                .toList();
    }

    /** Some aggregates that travel together. Their rows start with the group's keys. */
    public final class Branch {
        private final Needs needs;
        private final List<Measure> measures;
        private final int statesBefore;
        private final GroupRows folded;
        private final GroupRows shuffled;

        private Branch(Needs needs, List<Measure> measures, int statesBefore) {
            this.needs = needs;
            this.measures = measures;
            this.statesBefore = statesBefore;
            folded = new GroupRows(
                    keyTypes,
                    measures.stream()
                            .flatMap(measure -> measure.folds().stream())
                            .toList());
            shuffled = hasValues()
                    ? new GroupRows(
                            Projection.types(keysAndValues()), needs.distinct() ? List.of() : List.of(Fold.COUNT))
                    : folded;
        }

        /** Whether it shuffles values, of which one group may have any number, and not states. */
        public boolean hasValues() {
            return !needs.values().isEmpty();
        }

        public List<Expr> values() {
            return needs.values();
        }

        /** Makes the branch's rows from the input's. */
        public Step start() {
            if (!hasValues()) {
                return new Lift(
                        keys,
                        measures,
                        measures.stream().map(Measure::arguments).toList());
            }
            List<Expr> exprs = new ArrayList<>(keysAndValues());
            if (!needs.distinct()) {
                exprs.add(new Expr.Literal(1L, Type.BIGINT));
            }
            return new Steps.Project(exprs);
        }

        public Step preAggregate() {
            return new PartialAggregate(shuffled);
        }

        public List<Type> types() {
            return shuffled.types();
        }

        /** The leading columns by which its rows are pre-aggregated: the keys, and any values. */
        public List<Type> identity() {
            return shuffled.keys();
        }

        GroupRows shuffled() {
            return shuffled;
        }

        GroupRows folded() {
            return folded;
        }

        boolean isPercentile() {
            return needs.percentile();
        }

        Step dedupe() {
            return new FinalAggregate(shuffled);
        }

        /** Turns distinct values into states. */
        Step fold() {
            if (needs.percentile()) {
                List<Double> fractions = measures.stream()
                        .map(measure -> (Double) Objects.requireNonNull(
                                ((Expr.Literal) measure.call().arguments().get(1)).value()))
                        .toList();
                return new Percentiles(keyTypes, needs.values().getFirst().type(), fractions, needs.distinct());
            }
            List<Expr> values = columns(Projection.types(needs.values()), keys.size());
            return new Lift(
                    columns(keyTypes, 0),
                    measures,
                    measures.stream().map(measure -> measure.liftInputs(values)).toList());
        }

        /** Adds null states for the other branches. */
        Step pad() {
            List<Expr> exprs = new ArrayList<>(shape.types().stream()
                    .map(type -> new Expr.Literal(null, type))
                    .toList());
            List<Expr> own = columns(folded.types(), 0);
            for (int i = 0; i < own.size(); i++) {
                exprs.set(i < keys.size() ? i : i + statesBefore, own.get(i));
            }
            return new Steps.Project(exprs);
        }

        private List<Expr> keysAndValues() {
            return Stream.concat(keys.stream(), needs.values().stream()).toList();
        }
    }
}
