package io.unskew.join;

import io.unskew.data.Batch;
import io.unskew.data.Block;
import io.unskew.data.BlockBuilder;
import io.unskew.data.KeyEncoder;
import io.unskew.data.RowCodec;
import io.unskew.data.Type;
import io.unskew.expr.Expr;
import io.unskew.expr.Projection;
import io.unskew.shuffle.Forecast;
import io.unskew.shuffle.HashBuckets;
import io.unskew.shuffle.KeySample;
import io.unskew.shuffle.Load;
import io.unskew.shuffle.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans even reducers for a join. A heavy key is cut into slices on the lightest reducers, and all other keys
 * then fill the reducers up to one level.
 *
 * <p>Only one table of a key is salted, its largest. That splits the output evenly even when several tables are hot.
 * {@link JoinWork} limits the slices, so that their copies of the other tables stay few beside the work.
 */
public final class JoinBalance {
    /**
     * A key that a user or a table definition names.
     *
     * @param tag the table that is said to be skewed, or -1
     * @param everywhere whether to spread it over all reducers
     */
    public record Hint(List<@Nullable Object> key, int tag, boolean everywhere) {}

    public record Result(SaltedJoinRouter router, Forecast forecast) {}

    private record Key(int number, int tag, double weight, int leastSlices) {}

    private final JoinTree tree;
    private final List<List<Expr>> exprs;
    private final List<Integer> strict;
    private final List<Type> types;
    private final KeySample sample;
    private final int reducers;
    private final int tables;
    private final JoinWork work;

    public JoinBalance(JoinTree tree, List<List<Expr>> keys, List<Integer> strict, List<Sample> samples, int reducers) {
        this.tree = tree;
        this.exprs = keys;
        this.strict = strict;
        this.reducers = reducers;
        types = Projection.types(keys.getFirst());
        sample = new KeySample(types, strict, samples);
        tables = samples.size();
        work = new JoinWork(tree, sample, samples);
    }

    /** The bytes that the frequent keys would multiply into. */
    public double multipliedBytes() {
        return work.multipliedBytes();
    }

    /** Plain hashing, nulls included. */
    public SaltedJoinRouter unbalanced(int bucketsWanted) {
        HashBuckets buckets = HashBuckets.plain(reducers, bucketsWanted);
        return new SaltedJoinRouter(
                tree, exprs, strict, buckets, new BlockBuilder().drain(), List.of(), buckets.reducers(), false);
    }

    public Result balanced(List<Hint> hints, int bucketsWanted) {
        double rows = shuffledRows();
        List<Key> keys = heavyKeys(hints, Load.NEGLIGIBLE * rows / reducers);
        double even = Math.max(
                0,
                rows - keys.stream().mapToDouble(key -> work.rows(key.number())).sum());
        double total = Math.max(1, even + keys.stream().mapToDouble(Key::weight).sum());
        double light = even
                + keys.stream()
                        .mapToDouble(Key::weight)
                        .filter(weight -> weight < total / reducers / 16)
                        .sum();
        // With few light keys to level the reducers, the slices must be finer.
        double grain = total / reducers * Math.clamp(light / total / 2, 1.0 / 16, 1.0 / 4);
        Map<Boolean, List<Key>> bySlicing =
                keys.stream().collect(Collectors.partitioningBy(key -> slices(key, grain) > 1));
        List<Key> sliced = bySlicing.getOrDefault(true, List.of());
        List<Key> whole = bySlicing.getOrDefault(false, List.of());

        double[] loads = new double[reducers];
        PriorityQueue<Integer> lightest = HashBuckets.lightestFirst(loads);
        List<int[]> places = sliced.stream()
                .map(key -> place(key, slices(key, grain), lightest, loads))
                .toList();
        HashBuckets buckets = HashBuckets.balanced(load(even, whole, Key::weight), loads, bucketsWanted);

        List<Salt> salts = new ArrayList<>();
        int next = buckets.reducers().length;
        for (int i = 0; i < sliced.size(); i++) {
            salts.add(new Salt(sliced.get(i).tag(), next, places.get(i).length));
            next += places.get(i).length;
        }
        int[] reducerOfBucket = Stream.concat(Stream.of(buckets.reducers()), places.stream())
                .flatMapToInt(Arrays::stream)
                .toArray();
        Block hotKeys = new RowCodec(types).block(sample.values(numbers(sliced)));
        SaltedJoinRouter router =
                new SaltedJoinRouter(tree, exprs, strict, buckets, hotKeys, salts, reducerOfBucket, true);
        double[] planned = buckets.share(load(even, whole, key -> work.rows(key.number())), reducers);
        return new Result(router, forecast(planned, plainRows(even, keys), sliced, places));
    }

    /** Returns the keys that matter one by one, heaviest first. */
    private List<Key> heavyKeys(List<Hint> hints, double least) {
        Map<Integer, Key> keys = new LinkedHashMap<>();
        for (Hint hint : hints) {
            if (strict.stream().allMatch(column -> hint.key().get(column) != null)) {
                int number = sample.number(hint.key());
                Key key = key(number, hint.tag() < 0 ? tables - 1 : hint.tag(), hint.everywhere() ? reducers : 2);
                keys.merge(number, key, (a, b) -> a.leastSlices() >= b.leastSlices() ? a : b);
            }
        }
        for (int number = 0; number < sample.keys(); number++) {
            if (work.rows(number) > 0 && work.weight(number) >= least) {
                keys.putIfAbsent(number, key(number, tables - 1, 1));
            }
        }
        return keys.values().stream()
                .sorted(Comparator.comparingDouble(Key::weight).reversed())
                .toList();
    }

    private Key key(int number, int defaultTag, int leastSlices) {
        int largest = defaultTag;
        for (int tag = 0; tag < tables; tag++) {
            largest = work.rows(tag, number) > work.rows(largest, number) ? tag : largest;
        }
        return new Key(number, largest, work.weight(number), leastSlices);
    }

    private int slices(Key key, double grain) {
        double useful = Math.min(Math.ceil(key.weight() / grain), work.mostSlices(key.number(), key.tag()));
        return (int) Math.min(reducers, Math.max(useful, key.leastSlices()));
    }

    private static int[] place(Key key, int slices, PriorityQueue<Integer> lightest, double[] loads) {
        int[] chosen = IntStream.generate(lightest::remove).limit(slices).toArray();
        for (int reducer : chosen) {
            loads[reducer] += key.weight() / slices;
            lightest.add(reducer);
        }
        return chosen;
    }

    private double shuffledRows() {
        double rows = 0;
        for (int tag = 0; tag < tables; tag++) {
            rows += sample.rows(tag) - sample.unmatchableRows(tag) + keptUnmatchable(tag);
            boolean onlyKeys = tree.needsOnlyKeys(tag);
            for (int key = 0; onlyKeys && key < sample.keys(); key++) {
                rows -= sample.rows(tag, key) - work.rows(tag, key);
            }
        }
        return Math.max(1, rows);
    }

    private double keptUnmatchable(int tag) {
        return tree.keepsUnmatched(tag) ? sample.unmatchableRows(tag) : 0;
    }

    private Load load(double even, List<Key> keys, ToDoubleFunction<Key> weight) {
        return new Load(
                even,
                sample.hashes(numbers(keys)),
                keys.stream().mapToDouble(weight).toArray());
    }

    private static int[] numbers(List<Key> keys) {
        return keys.stream().mapToInt(Key::number).toArray();
    }

    private double[] plainRows(double even, List<Key> keys) {
        double nulls =
                IntStream.range(0, tables).mapToDouble(this::keptUnmatchable).sum();
        double[] rows = HashBuckets.plain(reducers, reducers)
                .share(load(Math.max(0, even - nulls), keys, key -> work.rows(key.number())), reducers);
        rows[
                KeyEncoder.reduce(
                        new KeyEncoder(types).encode(Batch.allNull(types, 1)).hashes()[0], reducers)] += nulls;
        return rows;
    }

    private Forecast forecast(double[] planned, double[] plain, List<Key> sliced, List<int[]> places) {
        double all = shuffledRows();
        List<Forecast.HotKey> hot = new ArrayList<>();
        for (int i = 0; i < sliced.size(); i++) {
            Key key = sliced.get(i);
            int slices = places.get(i).length;
            double rows = work.rows(key.number());
            double salted = work.rows(key.tag(), key.number());
            Arrays.stream(places.get(i)).forEach(reducer -> planned[reducer] += salted / slices + rows - salted);
            hot.add(new Forecast.HotKey(sample.sql(key.number()), key.tag(), rows, rows / all, slices));
        }
        for (int tag = 0; tag < tables; tag++) {
            if (keptUnmatchable(tag) > all / reducers / 4) {
                hot.add(new Forecast.HotKey("NULL", tag, keptUnmatchable(tag), keptUnmatchable(tag) / all, reducers));
            }
        }
        return new Forecast(planned, plain, hot);
    }
}
