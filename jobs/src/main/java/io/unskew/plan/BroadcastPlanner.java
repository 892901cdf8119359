package io.unskew.plan;

import io.unskew.data.PackedRows;
import io.unskew.join.JoinTable;
import io.unskew.join.MapSideJoin;
import io.unskew.shuffle.Sample;
import io.unskew.stage.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Chooses map-side joins. A side that looks small is written out first, and is broadcast only if it then proves to fit
 * in memory; otherwise the join shuffles what was written.
 */
final class BroadcastPlanner {
    /** Any task reads this much in no time. */
    private static final long SMALL = 32 << 20;
    /** On a cluster, every task builds the table for itself. */
    private static final long LARGEST_ON_A_CLUSTER = 64 << 20;
    /** A side that is not small must be this many times smaller than the other. */
    private static final int ADVANTAGE = 3;

    private final Tuning tuning;
    private final Resources resources;
    private final Sizes sizes;

    BroadcastPlanner(Tuning tuning, Resources resources, Sizes sizes) {
        this.tuning = tuning;
        this.resources = resources;
        this.sizes = sizes;
    }

    void plan(Graph graph) {
        JoinFusion fusion = new JoinFusion(graph);
        double free = resources.sharedMemory()
                - graph.nodes().stream()
                        .mapToDouble(node -> node.op instanceof Op.Apply apply ? apply.held() : 0)
                        .sum();
        for (Node node : graph.nodes()) {
            if (node.op instanceof Op.Join join
                    && node.inputs.stream().noneMatch(input -> input.op instanceof Op.Broadcast)) {
                double room = free;
                Optional<Integer> side = Stream.of(1, 0)
                        .filter(each -> pays(node, join, each, fusion) && memory(node, join, each) <= room)
                        .min(Comparator.comparingDouble(each -> isHinted(join, each)
                                ? -1
                                : size(node, join, each).bytes()));
                if (side.isPresent()) {
                    free -= memory(node, join, side.get());
                    broadcast(node, join, side.get());
                }
            }
        }
    }

    private boolean pays(Node node, Op.Join join, int side, JoinFusion fusion) {
        Plan.Join.Hint streamed = side == 0 ? Plan.Join.Hint.STREAM_LEFT : Plan.Join.Hint.STREAM_RIGHT;
        if (tuning.strategy() == Tuning.Strategy.SHUFFLE
                || join.spec().emitsAlone(side == 0)
                || join.hint() == streamed
                || !node.inputs.get(side).streams()) {
            return false;
        }
        if (tuning.strategy() == Tuning.Strategy.MAP || isHinted(join, side)) {
            return true;
        }
        if (!tuning.hotKeys().isEmpty() || fusion.fused(node, 1 - side).isPresent()) {
            return false;
        }
        double bytes = size(node, join, side).bytes();
        double other = size(node, join, 1 - side).bytes();
        if (bytes <= SMALL) {
            // The other side may be about to turn out smaller.
            return node.inputs.get(1 - side).streams() || bytes <= Math.max(other, SMALL / 32.0);
        }
        return bytes * ADVANTAGE <= other
                && tuning.reducers() == 0
                && (resources.embedded() || bytes <= LARGEST_ON_A_CLUSTER);
    }

    private static boolean isHinted(Op.Join join, int side) {
        return join.hint() == (side == 0 ? Plan.Join.Hint.BROADCAST_LEFT : Plan.Join.Hint.BROADCAST_RIGHT);
    }

    private Sample size(Node node, Op.Join join, int side) {
        Node input = node.inputs.get(side);
        boolean folds = side == 1 && join.spec().needsOnlyRightKeys() && !isWritten(input);
        return folds ? sizes.folded(input, input.schema.size()) : sizes.of(input);
    }

    private double memory(Node node, Op.Join join, int side) {
        Sample size = size(node, join, side);
        return size.bytes() > PackedRows.MAX_BYTES / 2.0
                ? Double.POSITIVE_INFINITY
                : JoinTable.memory(size.rows(), size.bytes());
    }

    private static boolean isWritten(Node node) {
        return node.op instanceof Op.Read(Dataset data) && !data.isTable() && data.source() instanceof Source.Scan;
    }

    private void broadcast(Node node, Op.Join join, int side) {
        Node small = node.inputs.get(side);
        if (!isWritten(small)) {
            List<Node> inputs = new ArrayList<>(node.inputs);
            inputs.set(side, new Node(new Op.Broadcast(), List.of(small), small.schema));
            node.inputs = inputs;
            return;
        }
        Dataset data = ((Op.Read) small.op).data();
        double memory = memory(node, join, side);
        String action = "map-side %s join on %s, with %s buffered"
                .formatted(ShuffleJoinPlanner.name(join.spec().type()), join.condition(), data.name());
        String reason = "%s%,.0f rows fit in memory (%,.0f MB), so nothing is shuffled"
                .formatted(data.imagined() ? "about " : "", sizes.of(small).rows(), Math.ceil(memory / 1e6));
        node.op = new Op.Apply(
                new MapSideJoin(join.spec().buffering(side == 0), data.files()), action, reason, data, memory);
        node.inputs = List.of(node.inputs.get(1 - side));
    }
}
