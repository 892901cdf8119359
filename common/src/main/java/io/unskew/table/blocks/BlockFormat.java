package io.unskew.table.blocks;

import io.unskew.data.Batch;
import io.unskew.data.Block;
import io.unskew.data.BlockBuilder;
import io.unskew.data.BytesColumn;
import io.unskew.data.RowCodec;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.UnskewException;
import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.FileParts;
import io.unskew.table.FileSlice;
import io.unskew.table.Format;
import io.unskew.table.Storage;
import io.unskew.table.TableScan;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;

/**
 * Blocks of packed rows, then an index, then the index's offset. The index gives the first block at or after every
 * {@code GRID} bytes, so a slice finds its blocks in a few small reads. The reader must know the types, and reads every
 * column.
 */
public final class BlockFormat implements Format {
    private static final int GRID = 32 << 10;

    @Override
    public Inspection inspect(Configuration conf, List<DataFile> files) {
        throw new UnskewException("%s holds rows between two jobs, and is not a table"
                .formatted(files.getFirst().path()));
    }

    @Override
    public Splitting splitting(DataFile file) {
        return Splitting.FINE;
    }

    @Override
    public void read(Configuration conf, FileSlice slice, TableScan scan, BadRows badRows, Sink sink)
            throws IOException {
        RowCodec codec = new RowCodec(scan.schema().types());
        readBlocks(conf, slice, block -> {
            codec.unpack(block, sink::accept);
            return sink.wantsMore();
        });
    }

    /** Passes on the slice's blocks while the consumer returns true. */
    public static void readBlocks(Configuration conf, FileSlice slice, Predicate<Block> blocks) throws IOException {
        Path path = slice.file().path();
        try (FSDataInputStream in = path.getFileSystem(conf).open(path)) {
            FileParts parts = new FileParts(in, slice.file().length());
            long index = longAt(parts, slice.file().length() - Long.BYTES);
            long start = firstBlockFrom(parts, index, slice.start());
            long end = firstBlockFrom(parts, index, slice.end());
            DataInputStream stored = new DataInputStream(parts.stream(start, end));
            boolean more = true;
            for (long at = start; more && at < end; ) {
                Block block = Block.read(stored);
                at += Block.HEADER + block.length();
                more = blocks.test(block);
            }
        }
    }

    private static long firstBlockFrom(FileParts parts, long index, long offset) throws IOException {
        long line = Math.ceilDiv(offset, GRID);
        return line * GRID < index ? longAt(parts, index + line * Long.BYTES) : index;
    }

    private static long longAt(FileParts parts, long offset) throws IOException {
        return ByteBuffer.wrap(parts.bytes(offset, offset + Long.BYTES)).getLong();
    }

    @Override
    public String extension(Storage storage) {
        return ".blocks";
    }

    @Override
    public Sink write(Configuration conf, FSDataOutputStream out, Schema columns, Storage storage, long memory) {
        return new Writer(out, new RowCodec(columns.types()));
    }

    private static final class Writer implements Sink {
        private final FSDataOutputStream out;
        private final RowCodec codec;
        private final BlockBuilder pending = new BlockBuilder();
        private final LongStream.Builder index = LongStream.builder();
        private long nextLine;

        Writer(FSDataOutputStream out, RowCodec codec) {
            this.out = out;
            this.codec = codec;
        }

        @Override
        public void accept(Batch batch) {
            BytesColumn packed = codec.pack(batch);
            for (int row = 0; row < batch.rows(); row++) {
                pending.add(packed, row);
                if (pending.length() >= GRID) {
                    flush();
                }
            }
        }

        @Override
        public void finish() {
            flush();
            try (out) {
                long start = out.getPos();
                for (long offset : index.add(start).build().toArray()) {
                    out.writeLong(offset);
                }
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }

        private void flush() {
            try {
                if (nextLine == 0) {
                    index.add(0);
                    nextLine = GRID;
                }
                pending.drain().write(out);
                for (; nextLine < out.getPos(); nextLine += GRID) {
                    index.add(out.getPos());
                }
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
