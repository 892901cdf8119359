package io.unskew.order;

import io.unskew.data.Batch;
import io.unskew.data.Block;
import io.unskew.data.BlockBuilder;
import io.unskew.data.BlockSink;
import io.unskew.data.BytesColumn;
import io.unskew.data.RowCodec;
import io.unskew.data.Sink;
import io.unskew.data.SpillFile;
import io.unskew.data.Type;
import io.unskew.data.Workspace;
import io.unskew.expr.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/** A stable sort of any number of rows within one memory budget: sorted runs spill, and are merged. */
public final class ExternalSort implements BlockSink {
    private static final int MAX_RUNS_AT_ONCE = 128;

    private final List<Type> types;
    private final List<SortKey> order;
    private final Workspace workspace;
    private final Sink next;
    private final SortBuffer buffer;
    private List<SpillFile> runs = new ArrayList<>();

    /** The keys must be deterministic: a merge computes them again. */
    public ExternalSort(List<Type> types, List<SortKey> order, Workspace workspace, Sink next) {
        this.types = types;
        this.order = order;
        this.workspace = workspace;
        this.next = next;
        buffer = new SortBuffer(types, order, workspace);
    }

    @Override
    public void accept(Batch batch) {
        spillIfFull();
        buffer.add(batch);
    }

    @Override
    public void accept(Block block) {
        spillIfFull();
        buffer.add(block);
    }

    @Override
    public void finish() {
        if (runs.isEmpty()) {
            buffer.drain(next::accept);
        } else {
            spill();
            int atOnce = runsAtOnce();
            while (runs.size() > atOnce) {
                List<SpillFile> longer = new ArrayList<>();
                for (int from = 0; from < runs.size(); from += atOnce) {
                    SpillFile merged = new SpillFile(workspace, types);
                    merge(runs.subList(from, Math.min(runs.size(), from + atOnce)), merged::add);
                    merged.seal();
                    longer.add(merged);
                }
                runs = longer;
            }
            merge(runs, next::accept);
        }
        next.finish();
    }

    private void spillIfFull() {
        if (buffer.fills(1)) {
            spill();
        }
    }

    private void spill() {
        SpillFile run = new SpillFile(workspace, types);
        buffer.drain(run::add);
        run.seal();
        runs.add(run);
    }

    /** Each open run holds a block, its columns and its keys. */
    private int runsAtOnce() {
        long rowBytes = runs.stream()
                .mapToLong(run -> run.bytes() / Math.max(1, run.rows()))
                .max()
                .orElse(0);
        return Math.clamp(workspace.memory() / (8 * (SpillFile.BLOCK_BYTES + rowBytes)), 2, MAX_RUNS_AT_ONCE);
    }

    private void merge(List<SpillFile> files, Consumer<Batch> batches) {
        PriorityQueue<Cursor> cursors = new PriorityQueue<>(Cursor::compareKeys);
        for (int run = 0; run < files.size(); run++) {
            Cursor cursor = new Cursor(run, files.get(run).blocks());
            if (cursor.advance()) {
                cursors.add(cursor);
            }
        }
        RowCodec codec = new RowCodec(types);
        BlockBuilder merged = new BlockBuilder();
        for (Cursor least = cursors.poll(); least != null; ) {
            merged.add(least.block.data(), least.offsets[least.row], least.offsets[least.row + 1], 1);
            if (!least.advance()) {
                least = cursors.poll();
            } else if (!cursors.isEmpty() && least.compareKeys(cursors.element()) > 0) {
                cursors.add(least);
                least = cursors.poll();
            }
            if (least == null || merged.rows() == Batch.ROWS || merged.length() > Batch.BYTES) {
                codec.unpack(merged.drain(), batches);
                merged = new BlockBuilder();
            }
        }
        files.forEach(SpillFile::delete);
    }

    private final class Cursor {
        private final int run;
        private final Iterator<Block> blocks;
        private final SortKeyEncoder encoder = new SortKeyEncoder(order, workspace);
        private Block block = new BlockBuilder().drain();
        private int[] offsets = {};
        private BytesColumn keys = new BytesColumn(new byte[0], offsets, offsets, null);
        private int row;

        Cursor(int run, Iterator<Block> blocks) {
            this.run = run;
            this.blocks = blocks;
        }

        boolean advance() {
            if (++row < block.rows()) {
                return true;
            }
            if (!blocks.hasNext()) {
                return false;
            }
            block = blocks.next();
            offsets = block.offsets();
            keys = encoder.encode(new RowCodec(types).unpack(block.data(), offsets.clone(), block.rows()));
            row = 0;
            return true;
        }

        int compareKeys(Cursor other) {
            int byKey = Arrays.compareUnsigned(
                    keys.data(),
                    keys.starts()[row],
                    keys.ends()[row],
                    other.keys.data(),
                    other.keys.starts()[other.row],
                    other.keys.ends()[other.row]);
            return byKey != 0 ? byKey : Integer.compare(run, other.run);
        }
    }
}
