package io.unskew.shuffle;

import io.unskew.data.KeyEncoder;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * Maps key hashes to buckets, and buckets to reducers. Hashes fall into many small cells. Cells, not buckets, are dealt
 * out to level the reducers, so the balance is fine while buckets stay few and blocks large.
 */
public record HashBuckets(int[] bucketOfCell, int[] reducers) implements Serializable {
    private static final int CELLS_PER_REDUCER = 64;
    /** Keys that the sample missed have to go somewhere, so every cell weighs something. */
    private static final double LEAST_EVEN_SHARE = 0.05;

    /** Each reducer takes an equal range of hashes. */
    public static HashBuckets plain(int reducers, int bucketsWanted) {
        int each = Math.ceilDiv(bucketsWanted, reducers);
        int buckets = reducers * each;
        return new HashBuckets(
                IntStream.range(0, buckets).toArray(),
                IntStream.range(0, buckets).map(bucket -> bucket / each).toArray());
    }

    /** Gives the heaviest cells first to the reducer with the least to do, counting the work that it has already. */
    public static HashBuckets balanced(Load load, double[] already, int bucketsWanted) {
        int reducers = already.length;
        int cells = Math.max(CELLS_PER_REDUCER * reducers, 8 * bucketsWanted);
        double base = Math.max(
                        1,
                        Math.max(
                                load.even(),
                                LEAST_EVEN_SHARE
                                        * (load.total() + Arrays.stream(already).sum())))
                / cells;
        double[] extra = new double[cells];
        for (int key = 0; key < load.hashes().length; key++) {
            extra[KeyEncoder.reduce(load.hashes()[key], cells)] += load.weights()[key];
        }
        List<Integer> order = new ArrayList<>(IntStream.range(0, cells).boxed().toList());
        order.sort(Comparator.comparingDouble(cell -> -extra[cell]));

        double[] loads = already.clone();
        PriorityQueue<Integer> lightest = lightestFirst(loads);
        int[] reducerOfCell = new int[cells];
        int[] cellCounts = new int[reducers];
        for (int cell : order) {
            int reducer = lightest.remove();
            reducerOfCell[cell] = reducer;
            cellCounts[reducer]++;
            loads[reducer] += base + extra[cell];
            lightest.add(reducer);
        }
        return intoBuckets(
                reducerOfCell, cellCounts, bucketsWanted <= reducers ? cells : Math.ceilDiv(cells, bucketsWanted));
    }

    /** Queues the reducers by a load that may change only while the reducer is out of the queue. */
    public static PriorityQueue<Integer> lightestFirst(double[] loads) {
        PriorityQueue<Integer> queue = new PriorityQueue<>(
                Comparator.<Integer>comparingDouble(reducer -> loads[reducer]).thenComparingInt(reducer -> reducer));
        IntStream.range(0, loads.length).forEach(queue::add);
        return queue;
    }

    private static HashBuckets intoBuckets(int[] reducerOfCell, int[] cellCounts, int cellsPerBucket) {
        int[] firstBucket = new int[cellCounts.length + 1];
        for (int reducer = 0; reducer < cellCounts.length; reducer++) {
            firstBucket[reducer + 1] = firstBucket[reducer] + Math.ceilDiv(cellCounts[reducer], cellsPerBucket);
        }
        int[] reducers = new int[firstBucket[cellCounts.length]];
        int[] bucketOfCell = new int[reducerOfCell.length];
        int[] dealt = new int[cellCounts.length];
        for (int cell = 0; cell < bucketOfCell.length; cell++) {
            int reducer = reducerOfCell[cell];
            bucketOfCell[cell] =
                    firstBucket[reducer] + dealt[reducer]++ % (firstBucket[reducer + 1] - firstBucket[reducer]);
            reducers[bucketOfCell[cell]] = reducer;
        }
        return new HashBuckets(bucketOfCell, reducers);
    }

    public int bucket(long hash) {
        return bucketOfCell[KeyEncoder.reduce(hash, bucketOfCell.length)];
    }

    /** Returns each reducer's part of a load. */
    public double[] share(Load load, int reducerCount) {
        double[] loads = new double[reducerCount];
        for (int bucket : bucketOfCell) {
            loads[reducers[bucket]] += load.even() / bucketOfCell.length;
        }
        for (int key = 0; key < load.hashes().length; key++) {
            loads[reducers[bucket(load.hashes()[key])]] += load.weights()[key];
        }
        return loads;
    }
}
