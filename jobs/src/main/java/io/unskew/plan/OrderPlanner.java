package io.unskew.plan;

import io.unskew.expr.Expr;
import io.unskew.expr.Projection;
import io.unskew.expr.SortKey;
import io.unskew.shuffle.Forecast;
import io.unskew.shuffle.HashBuckets;
import io.unskew.shuffle.KeySample;
import io.unskew.shuffle.Load;
import io.unskew.shuffle.Routing;
import io.unskew.shuffle.Sample;
import io.unskew.sort.DistributeSort;
import io.unskew.sort.TopN;
import io.unskew.sort.TotalOrderSort;
import io.unskew.stage.BucketStep;
import io.unskew.stage.Steps;
import io.unskew.stage.UnionBucket;
import java.util.List;

/** Plans the ranges of a sort, and the reducers of each key under DISTRIBUTE BY. */
final class OrderPlanner {
    private final Planning planning;
    private final Node node;
    private final Op.Order order;
    private final Node input;
    private final int reducers;

    OrderPlanner(Planning planning, Node node, int reducers) {
        this.planning = planning;
        this.node = node;
        this.reducers = reducers;
        order = (Op.Order) node.op;
        input = node.input();
    }

    void plan() {
        Sample size = planning.sizes().of(input);
        int buckets = order.order().isEmpty() ? reducers : planning.resources().buckets(1.5 * size.bytes(), reducers);
        if (order.keys().isEmpty() || (reducers == 1 && !order.order().isEmpty())) {
            TotalOrderSort.Result result = TotalOrderSort.plan(
                    order.order(),
                    sortKeys(buckets),
                    reducers,
                    buckets,
                    planning.tuning().balance(),
                    planning.probe().workspace());
            exchange(
                    result.routing(),
                    result.forecast(),
                    "each reducer takes ranges of equal weight, and a repeated value is spread over neighbours");
            return;
        }
        HashBuckets byKey = HashBuckets.plain(reducers, reducers);
        Forecast forecast = Forecast.NONE;
        // Once mappers keep only the first rows of each key, no key is hot.
        boolean pruned = input.op instanceof Op.Apply apply && apply.step() instanceof TopN;
        if (planning.tuning().balance() && reducers > 1 && !pruned) {
            KeySample sample = new KeySample(
                    Projection.types(order.keys()),
                    List.of(),
                    planning.sizes().keys(List.of(input), List.of(order.keys()), reducers));
            byKey = HashBuckets.balanced(Load.of(sample, reducers), new double[reducers], reducers);
            forecast = Planning.forecast(sample, byKey, reducers, 1);
        }
        int ranges = Math.max(1, buckets / reducers);
        exchange(
                new DistributeSort(
                        order.keys(),
                        byKey,
                        order.order(),
                        sortKeys(ranges),
                        ranges,
                        planning.probe().workspace()),
                forecast,
                "each key stays in one file, so other keys are moved away from a hot one");
    }

    private Sample sortKeys(int ranges) {
        List<Expr> keys = order.order().stream().map(SortKey::expr).toList();
        return ranges == 1
                ? Sample.ofSize(0, 0)
                : planning.sizes().keys(List.of(input), List.of(keys), reducers).getFirst();
    }

    private void exchange(Routing routing, Forecast forecast, String reason) {
        BucketStep step = order.order().isEmpty()
                ? UnionBucket.of()
                : UnionBucket.of(new Steps.Sort(input.schema.types(), order.order()));
        node.op = new Op.Exchange(
                order.action(),
                reducers,
                routing,
                step,
                forecast,
                planning.sizes().of(input),
                List.of(new JobPlan.Step(JobPlan.Side.REDUCE, order.action(), reason)));
    }
}
