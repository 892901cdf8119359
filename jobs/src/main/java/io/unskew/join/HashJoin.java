package io.unskew.join;

import io.unskew.data.Batch;
import io.unskew.data.Block;
import io.unskew.data.BlockSink;
import io.unskew.data.PackedRows;
import io.unskew.data.RowCodec;
import io.unskew.data.Sink;
import io.unskew.data.SpillFile;
import io.unskew.data.SpillPartitions;
import io.unskew.data.Workspace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Joins two sides of any size within one memory budget. If the buffered side outgrows it, both sides spill into
 * partitions by key, which are joined in turn. A partition that hashing cannot split, such as one key larger than the
 * heap, is joined a chunk at a time, with one bit of memory for each streamed row.
 */
final class HashJoin {
    private final JoinSpec spec;
    private final JoinOutput output;
    private final Workspace workspace;
    private final int level;
    private final RowCodec codec;
    private final List<Block> blocks = new ArrayList<>();
    private long rows;
    private long bytes;
    private @Nullable Partitions bufferedParts;
    private @Nullable Partitions streamedParts;
    private @Nullable JoinProbe probe;

    HashJoin(JoinSpec spec, JoinOutput output, Workspace workspace, int level) {
        this.spec = spec;
        this.output = output;
        this.workspace = workspace;
        this.level = level;
        codec = new RowCodec(spec.buffered().types());
    }

    /** Takes the buffered side, which must be finished first. */
    BlockSink buffered() {
        return new BlockSink() {
            @Override
            public void accept(Batch batch) {
                buffer(codec.block(batch));
            }

            @Override
            public void accept(Block block) {
                buffer(block);
            }

            @Override
            public void finish() {
                if (bufferedParts == null) {
                    probe = probeOfBlocks();
                }
            }
        };
    }

    /** Takes the streamed side, and calls {@code done} after the last row of output. */
    Sink streamed(Runnable done) {
        return new Sink() {
            @Override
            public void accept(Batch batch) {
                if (probe != null) {
                    probe.join(batch);
                } else {
                    Objects.requireNonNull(streamedParts).add(batch);
                }
            }

            @Override
            public void finish() {
                if (probe != null) {
                    probe.finish();
                    probe = null;
                } else {
                    joinPartitions(
                            Objects.requireNonNull(bufferedParts).files(),
                            Objects.requireNonNull(streamedParts).files());
                }
                done.run();
            }
        };
    }

    private void buffer(Block block) {
        if (bufferedParts != null) {
            codec.unpack(block, bufferedParts::add);
        } else if (!hold(block)) {
            bufferedParts = new Partitions(spec.buffered());
            streamedParts = new Partitions(spec.streamed());
            while (!blocks.isEmpty()) {
                codec.unpack(blocks.removeLast(), bufferedParts::add);
            }
        }
    }

    /** Keeps the block, and returns whether there is room for more. */
    private boolean hold(Block block) {
        blocks.add(block);
        rows += block.rows();
        bytes += block.length();
        return JoinTable.memory((double) rows, (double) bytes) <= Math.min(workspace.memory(), PackedRows.MAX_BYTES);
    }

    private JoinProbe probeOfBlocks() {
        rows = 0;
        bytes = 0;
        return new JoinProbe(spec, new JoinTable(spec, blocks, workspace), output, workspace);
    }

    private void joinPartitions(List<SpillFile> buffered, List<SpillFile> streamed) {
        long allRows = buffered.stream().mapToLong(SpillFile::rows).sum();
        for (int part = 0; part < buffered.size(); part++) {
            HashJoin inner = new HashJoin(spec, output, workspace, level + 1);
            if (2 * buffered.get(part).rows() > allRows) {
                inner.joinInChunks(buffered.get(part), streamed.get(part));
            } else {
                BlockSink first = inner.buffered();
                buffered.get(part).blocks().forEachRemaining(first::accept);
                first.finish();
                Sink second = inner.streamed(() -> {});
                streamed.get(part).read(second::accept);
                second.finish();
            }
            buffered.get(part).delete();
            streamed.get(part).delete();
        }
    }

    private void joinInChunks(SpillFile buffered, SpillFile streamed) {
        boolean leftSide = !spec.buffersLeft();
        // A spill file gives the same batches each time, so the marks are kept by batch.
        List<BitSet> partnered = new ArrayList<>();
        for (Iterator<Block> unread = buffered.blocks(); unread.hasNext(); ) {
            if (!hold(unread.next()) || !unread.hasNext()) {
                JoinProbe chunk = probeOfBlocks();
                AtomicInteger batches = new AtomicInteger();
                streamed.read(batch -> {
                    int number = batches.getAndIncrement();
                    if (number == partnered.size()) {
                        partnered.add(new BitSet());
                    }
                    boolean[] found = chunk.match(batch);
                    IntStream.range(0, found.length).filter(row -> found[row]).forEach(partnered.get(number)::set);
                });
                chunk.finish();
            }
        }
        if (spec.emitsAlone(leftSide)) {
            Iterator<BitSet> marks = partnered.iterator();
            streamed.read(batch -> {
                boolean[] found = new boolean[batch.rows()];
                marks.next().stream().forEach(row -> found[row] = true);
                JoinProbe.emitAlone(spec, leftSide, batch, found, output);
            });
        }
    }

    private final class Partitions {
        private final JoinKeys keys;
        private final SpillPartitions parts;

        Partitions(JoinSpec.Side side) {
            keys = new JoinKeys(side.keys(), spec.strict(), workspace);
            parts = new SpillPartitions(workspace, side.types(), level);
        }

        void add(Batch batch) {
            parts.add(batch, keys.of(batch).keys());
        }

        List<SpillFile> files() {
            return parts.files();
        }
    }
}
