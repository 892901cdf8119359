package io.unskew.plan;

import io.unskew.expr.Expr;
import io.unskew.expr.Projection;
import io.unskew.shuffle.KeySample;
import io.unskew.shuffle.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The sizes and sampled keys of nodes. */
final class Sizes {
    /** No join of inputs this small makes much work. */
    static final int TRIVIAL = 16 << 10;

    /** With this many keys for each reducer, chance moves its load by under 2%. */
    private static final int KEYS_PER_REDUCER = 4000;

    private static final int FEWEST_KEYS = 30_000;
    /** A small table beside a large one still gets this many, to show its repeated keys. */
    private static final int FEWEST_KEYS_OF_A_TABLE = 8000;

    private static final int BYTES_PER_SAMPLED_KEY = 128;
    /** So little is not worth a look at its keys. */
    private static final int SMALL = 4 << 20;

    private final Probe probe;
    private final Resources resources;
    private final Map<Node, Sample> sizes = new HashMap<>();
    private final Map<Node, Sample> foldedSizes = new HashMap<>();

    Sizes(Probe probe, Resources resources) {
        this.probe = probe;
        this.resources = resources;
    }

    /** A sampled estimate for a node that streams, and for any other a guess from the sizes below it. */
    Sample of(Node node) {
        if (node.op instanceof Op.Exchange exchange) {
            return exchange.size();
        }
        if (!node.streams()) {
            boolean oneRow = node.op instanceof Op.Group group
                    && group.groupBy().keyTypes().isEmpty();
            return oneRow ? Sample.ofSize(1, 1) : sum(node.inputs.stream().map(this::of));
        }
        return sizes.computeIfAbsent(node, _ -> sum(node.pipelines().stream().map(probe::size)));
    }

    /** Estimates what is left when mappers fold the rows that agree in their first columns: all but the frequent ones. */
    Sample folded(Node node, int columns) {
        Sample all = of(node);
        if (all.bytes() < SMALL || !node.streams()) {
            return all;
        }
        return foldedSizes.computeIfAbsent(node, _ -> {
            List<Expr> keys = Expr.columns(node.schema).subList(0, columns);
            KeySample sample = new KeySample(Projection.types(keys), List.of(), keys(List.of(node), List.of(keys), 1));
            double mappers = Math.ceil(all.bytes() / Planner.SPLIT_BYTES);
            double saved = Arrays.stream(sample.keysAbove(0))
                    .mapToDouble(key -> Math.max(0, sample.keyRows(key) - mappers))
                    .sum();
            double left = Math.clamp(1 - saved / Math.max(1, sample.allRows()), 0.0, 1.0);
            return Sample.ofSize(all.rows() * left, all.bytes() * left);
        });
    }

    /** Samples the keys of nodes that stream and are shuffled together, each in proportion to its size. */
    List<Sample> keys(List<Node> nodes, List<List<Expr>> keys, int reducers) {
        double wanted = Math.min(
                Math.max(FEWEST_KEYS, (double) KEYS_PER_REDUCER * reducers),
                (double) resources.clientMemory() / BYTES_PER_SAMPLED_KEY);
        double common = wanted / Math.max(1, sum(nodes.stream().map(this::of)).rows());
        List<Sample> samples = new ArrayList<>();
        for (Node node : nodes) {
            double fraction = Math.min(1, Math.max(common, FEWEST_KEYS_OF_A_TABLE / Math.max(1, of(node).rows())));
            List<Expr> exprs = keys.get(samples.size());
            samples.add(
                    sum(node.pipelines().stream().map(pipeline -> probe.keys(pipeline, exprs, fraction, reducers))));
        }
        return samples;
    }

    /** Returns the bytes that a map-side join on the way from a dataset gives, or 0 for any other node. */
    double joined(Node node) {
        Dataset small = node.op instanceof Op.Apply apply ? apply.broadcast() : null;
        if (small == null || !node.streams()) {
            return 0;
        }
        return (double) small.fileBytes() + of(node.input()).bytes() > TRIVIAL ? of(node).bytes() : 0;
    }

    /** For a node that has been written out, and so measured. */
    void forget(Node node) {
        sizes.remove(node);
        foldedSizes.remove(node);
    }

    static Sample sum(Stream<Sample> samples) {
        return samples.reduce(Sample.ofSize(0, 0), Sample::plus);
    }
}
