package io.unskew.shuffle;

import io.unskew.data.Batch;
import io.unskew.data.Block;
import io.unskew.data.BlockBuilder;
import io.unskew.data.BytesColumn;
import io.unskew.data.RowCodec;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.Workspace;
import java.util.Arrays;
import java.util.List;

/** Packs a mapper's rows into a block for each bucket, and hands on each block that fills. */
public final class BucketWriter implements Sink {
    /** All open blocks together should stay near the processor's cache. */
    private static final int WORKING_SET = 8 << 20;

    private static final int SMALLEST_BLOCK = 1 << 10;
    private static final int GOOD_BLOCK = 32 << 10;
    private static final int LARGEST_BLOCK = 256 << 10;

    /** Takes a block that lasts only for the call. */
    public interface Blocks {
        void emit(int bucket, Block block);
    }

    private final Routing.Router router;
    private final RowCodec codec;
    private final Blocks blocks;
    private final Workspace workspace;
    private final BlockBuilder[] buckets;
    private final int blockBytes;

    public BucketWriter(Routing routing, int tag, List<Type> types, Workspace workspace, Blocks blocks) {
        this.blocks = blocks;
        this.workspace = workspace;
        router = routing.open(tag, workspace);
        codec = new RowCodec(types);
        buckets = new BlockBuilder[routing.reducers().length];
        Arrays.setAll(buckets, _ -> new BlockBuilder());
        long wanted = Math.min(Math.max(GOOD_BLOCK, WORKING_SET / buckets.length), workspace.memory() / buckets.length);
        // Builders grow by doubling, so they stop at a power of two.
        blockBytes = Integer.highestOneBit(Math.clamp(wanted, SMALLEST_BLOCK, LARGEST_BLOCK)) - Block.SLACK;
    }

    @Override
    public void accept(Batch batch) {
        int[] first = new int[batch.rows()];
        int[] count = new int[batch.rows()];
        Arrays.fill(count, 1);
        router.route(batch, first, count);
        BytesColumn packed = codec.pack(batch);
        for (int row = 0; row < first.length; row++) {
            if (count[row] == 1) {
                add(first[row], packed, row);
            } else {
                for (int copy = 0; copy < count[row]; copy++) {
                    add(first[row] + copy, packed, row);
                }
            }
        }
    }

    @Override
    public void finish() {
        for (int bucket = 0; bucket < buckets.length; bucket++) {
            flush(bucket);
        }
    }

    private void add(int bucket, BytesColumn packed, int row) {
        BlockBuilder builder = buckets[bucket];
        if (builder.length() + packed.length(row) > blockBytes) {
            overflow(bucket, packed, row);
        } else {
            builder.add(packed, row);
        }
    }

    private void overflow(int bucket, BytesColumn packed, int row) {
        flush(bucket);
        buckets[bucket].add(packed, row);
        if (packed.length(row) > blockBytes) {
            flush(bucket);
            buckets[bucket] = new BlockBuilder();
        }
    }

    private void flush(int bucket) {
        if (buckets[bucket].rows() > 0) {
            workspace.progress();
            blocks.emit(bucket, buckets[bucket].drain());
        }
    }
}
