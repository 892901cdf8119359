package io.unskew.data;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows that did not fit in memory: written once, read in order any number of times, then deleted. */
public final class SpillFile {
    public static final int BLOCK_BYTES = 32 << 10;

    private final Workspace workspace;
    private final RowCodec codec;
    private final BlockBuilder pending = new BlockBuilder();
    private Workspace.@Nullable Spill file;
    private @Nullable DataOutputStream out;
    private long blocks;
    private long bytes;
    private long rows;

    public SpillFile(Workspace workspace, List<Type> types) {
        this.workspace = workspace;
        codec = new RowCodec(types);
    }

    public long bytes() {
        return bytes + pending.length();
    }

    public long rows() {
        return rows;
    }

    public void add(Batch batch) {
        BytesColumn packed = codec.pack(batch);
        for (int row = 0; row < batch.rows(); row++) {
            add(packed, row);
        }
    }

    public void add(BytesColumn packed, int row) {
        pending.add(packed, row);
        rows++;
        if (pending.length() >= BLOCK_BYTES) {
            flush();
        }
    }

    public void read(Consumer<Batch> batches) {
        blocks().forEachRemaining(block -> codec.unpack(block, batches));
    }

    /** Ends the writing. The iterator closes its file when it reaches the end. */
    public Iterator<Block> blocks() {
        seal();
        try {
            return file == null ? Collections.emptyIterator() : new Reader(new DataInputStream(file.open()));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Ends the writing and closes the file. */
    public void seal() {
        flush();
        try {
            if (out != null) {
                out.close();
                out = null;
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public void delete() {
        seal();
        try {
            if (file != null) {
                file.delete();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void flush() {
        if (pending.rows() == 0) {
            return;
        }
        workspace.progress();
        try {
            if (out == null) {
                file = workspace.newSpill();
                out = new DataOutputStream(file.create());
            }
            bytes += pending.length();
            workspace.spilled(pending.length());
            blocks++;
            pending.drain().write(out);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private final class Reader implements Iterator<Block> {
        private final DataInputStream in;
        private long left = blocks;

        Reader(DataInputStream in) {
            this.in = in;
        }

        @Override
        public boolean hasNext() {
            return left > 0;
        }

        @Override
        public Block next() {
            workspace.progress();
            try {
                Block block = Block.read(in);
                if (--left == 0) {
                    in.close();
                }
                return block;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
