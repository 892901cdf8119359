package io.unskew.data;

import java.util.List;
import java.util.function.Consumer;

/** Packed rows in one array, to be fetched by number: a join's buffered side, or a run of a sort. */
public final class PackedRows {
    /** The most that may be buffered for one array, whatever the heap. */
    public static final long MAX_BYTES = 1 << 30;

    private final List<Type> types;
    private final Block block;
    private final int[] offsets;
    private final int widest;

    /** Joins the blocks, and empties the list as it goes, to free them. */
    public PackedRows(List<Type> types, List<Block> blocks) {
        this.types = types;
        block = blocks.size() == 1 ? blocks.getFirst() : join(blocks);
        blocks.clear();
        offsets = block.offsets();
        int longest = 1;
        for (int row = 0; row < block.rows(); row++) {
            longest = Math.max(longest, offsets[row + 1] - offsets[row]);
        }
        widest = longest;
    }

    private static Block join(List<Block> blocks) {
        BlockBuilder builder = new BlockBuilder();
        builder.reserve(Math.toIntExact(blocks.stream().mapToLong(Block::length).sum()));
        for (Block block : blocks) {
            builder.add(block.data(), 0, block.length(), block.rows());
        }
        return builder.drain();
    }

    public int size() {
        return block.rows();
    }

    /** The bytes of the longest row. */
    public int widest() {
        return widest;
    }

    /** Returns the rows with the numbers at {@code from} to {@code to}. Threads may call it at once. */
    public Batch fetch(int[] numbers, int from, int to) {
        int[] at = new int[to - from];
        for (int i = 0; i < at.length; i++) {
            at[i] = offsets[numbers[from + i]];
        }
        return new RowCodec(types).unpack(block.data(), at, at.length);
    }

    /** Passes on the rows with these numbers, in batches. */
    public void read(int[] numbers, Consumer<Batch> batches) {
        int step = Batch.rowsOfWidth(widest);
        for (int from = 0; from < numbers.length; from += step) {
            batches.accept(fetch(numbers, from, Math.min(numbers.length, from + step)));
        }
    }

    public void readAll(Consumer<Batch> batches) {
        new RowCodec(types).unpack(block, batches);
    }
}
