package io.unskew.order;

import io.unskew.data.Batch;
import io.unskew.data.Block;
import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.data.PackedRows;
import io.unskew.data.RowCodec;
import io.unskew.data.Type;
import io.unskew.data.Workspace;
import io.unskew.expr.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Rows and their encoded keys in memory, until they are drained in order. Equal keys keep their order of arrival. */
public final class SortBuffer {
    /** The sort's own arrays and the rows' offsets. */
    private static final int BYTES_PER_ROW = 36;

    private final List<Type> types;
    private final Workspace workspace;
    private final RowCodec codec;
    private final SortKeyEncoder encoder;
    private final List<Block> blocks = new ArrayList<>();
    private byte[] keys = {};
    private int[] offsets = {0};
    private int rows;
    private long bytes;

    public SortBuffer(List<Type> types, List<SortKey> order, Workspace workspace) {
        this.types = types;
        this.workspace = workspace;
        codec = new RowCodec(types);
        encoder = new SortKeyEncoder(order, workspace);
    }

    public int rows() {
        return rows;
    }

    /** Whether the rows take this share of the budget, counting the copies that sorting them makes. */
    public boolean fills(double share) {
        return 2 * bytes + keys.length + (long) BYTES_PER_ROW * rows
                > share * Math.min(workspace.memory(), PackedRows.MAX_BYTES);
    }

    public void add(Batch batch) {
        keep(codec.block(batch));
        addKeys(batch);
    }

    public void add(Block block) {
        keep(block);
        codec.unpack(block, this::addKeys);
    }

    /** Passes on the rows in order, and forgets them first, so the consumer may add some back. */
    public void drain(Consumer<Batch> batches) {
        int[] order = RadixSort.sort(keys, offsets, rows, workspace::progress);
        keys = new byte[0];
        offsets = new int[1];
        rows = 0;
        bytes = 0;
        new PackedRows(types, blocks).read(order, batch -> {
            workspace.progress();
            batches.accept(batch);
        });
    }

    private void keep(Block block) {
        blocks.add(block);
        bytes += block.length();
    }

    private void addKeys(Batch batch) {
        BytesColumn encoded = encoder.encode(batch);
        int at = offsets[rows];
        keys = Bytes.withRoom(keys, at + encoded.bytes(batch.rows()) + Long.BYTES);
        if (rows + batch.rows() >= offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * (rows + batch.rows()));
        }
        for (int row = 0; row < batch.rows(); row++) {
            System.arraycopy(encoded.data(), encoded.starts()[row], keys, at, encoded.length(row));
            at += encoded.length(row);
            offsets[++rows] = at;
        }
    }
}
