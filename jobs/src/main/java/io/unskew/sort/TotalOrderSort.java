package io.unskew.sort;

import io.unskew.data.Workspace;
import io.unskew.expr.SortKey;
import io.unskew.shuffle.Forecast;
import io.unskew.shuffle.Routing;
import io.unskew.shuffle.Sample;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Routes rows into ranges of equal weight, several to a reducer and each small enough to sort in the cache. The
 * reducers' files, in order, are the sorted table. One repeated value is spread over neighbours.
 */
public final class TotalOrderSort implements Routing {
    private final Ranges ranges;
    private final int reducerCount;
    private final boolean splitsValues;

    public record Result(Routing routing, Forecast forecast) {}

    private TotalOrderSort(Ranges ranges, int reducerCount, boolean splitsValues) {
        this.ranges = ranges;
        this.reducerCount = reducerCount;
        this.splitsValues = splitsValues;
    }

    public static Result plan(
            List<SortKey> order,
            Sample sample,
            int reducers,
            int bucketsWanted,
            boolean splitsValues,
            Workspace workspace) {
        RangePlanner planner =
                new RangePlanner(order, sample, reducers * Math.ceilDiv(bucketsWanted, reducers), workspace);
        Forecast forecast = sample.pieces().isEmpty() || !splitsValues ? Forecast.NONE : planner.forecast(reducers);
        return new Result(new TotalOrderSort(planner.ranges(), reducers, splitsValues), forecast);
    }

    @Override
    public int[] reducers() {
        return IntStream.range(0, ranges.count())
                .map(range -> range / (ranges.count() / reducerCount))
                .toArray();
    }

    @Override
    public Router open(int tag, Workspace workspace) {
        Ranges.Finder finder = ranges.open(workspace, splitsValues);
        return (batch, first, _) -> finder.find(batch, first);
    }
}
