package io.unskew.sort;

import io.unskew.data.KeyEncoder;
import io.unskew.data.Workspace;
import io.unskew.expr.Expr;
import io.unskew.expr.Projection;
import io.unskew.expr.SortKey;
import io.unskew.shuffle.HashBuckets;
import io.unskew.shuffle.Routing;
import io.unskew.shuffle.Sample;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Keeps each key on one reducer, as DISTRIBUTE BY promises, so a hot key cannot be split. The other keys go to the other
 * reducers instead. Within a reducer, rows are routed by ranges of the SORT BY keys, so even a hot key is sorted in small
 * pieces.
 */
public final class DistributeSort implements Routing {
    private final List<Expr> keys;
    private final HashBuckets byKey;
    private final Ranges ranges;

    /** @param byKey has one bucket for each reducer that gets any keys */
    public DistributeSort(
            List<Expr> keys,
            HashBuckets byKey,
            List<SortKey> order,
            Sample orderSample,
            int rangesWanted,
            Workspace workspace) {
        this.keys = keys;
        this.byKey = byKey;
        ranges = new RangePlanner(order, orderSample, rangesWanted, workspace).ranges();
    }

    @Override
    public int[] reducers() {
        return IntStream.range(0, byKey.reducers().length * ranges.count())
                .map(bucket -> byKey.reducers()[bucket / ranges.count()])
                .toArray();
    }

    @Override
    public Router open(int tag, Workspace workspace) {
        Projection projection = new Projection(keys, workspace);
        KeyEncoder encoder = new KeyEncoder(Projection.types(keys));
        Ranges.Finder finder = ranges.open(workspace, true);
        return (batch, first, _) -> {
            finder.find(batch, first);
            long[] hashes = encoder.encode(projection.apply(batch)).hashes();
            for (int row = 0; row < first.length; row++) {
                first[row] += byKey.bucket(hashes[row]) * ranges.count();
            }
        };
    }
}
