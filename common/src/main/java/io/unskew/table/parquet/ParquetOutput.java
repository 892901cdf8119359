package io.unskew.table.parquet;

import io.unskew.data.Bytes;
import io.unskew.table.columnar.Reading;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** A Parquet file in the making: half of its memory holds the open row group's pages, and half its columns' buffers. */
final class ParquetOutput {
    private static final long MAX_ROW_GROUP = 64 << 20;
    private static final int COPY_BYTES = 1 << 18;

    private final OutputStream out;
    private final FileMetaData footer;
    private final List<Leaf> leaves;
    private final PagePacker packer;
    private final long memory;
    private final List<ChunkWriter> chunks = new ArrayList<>();
    private long position;
    private long rows;

    /** @param footer all but the row groups and the count of rows */
    ParquetOutput(OutputStream out, FileMetaData footer, CompressionCodec codec, long memory) throws IOException {
        this.out = out;
        this.footer = footer.setRow_groups(new ArrayList<>()).setNum_rows(0);
        this.memory = memory;
        leaves = new SchemaTree(footer).leaves();
        packer = new PagePacker(codec);
        out.write(ParquetFile.MAGIC);
        position = ParquetFile.MAGIC.length;
    }

    /** Returns the writer of a leaf in the open row group. */
    ChunkWriter chunk(int leaf) {
        while (chunks.size() <= leaf) {
            chunks.add(new ChunkWriter(leaves.get(chunks.size()), packer, memory / 2 / leaves.size()));
        }
        return chunks.get(leaf);
    }

    /** Says that every leaf has been given this many more rows. */
    void addRows(long count) throws IOException {
        rows += count;
        long packed = 0;
        for (ChunkWriter chunk : chunks) {
            packed += chunk.packedBytes();
        }
        if (packed >= Math.min(memory / 2, MAX_ROW_GROUP)) {
            endRowGroup();
        }
    }

    private void endRowGroup() throws IOException {
        if (rows == 0) {
            return;
        }
        long start = position;
        List<ColumnMetaData> columns = new ArrayList<>();
        for (ChunkWriter chunk : chunks) {
            columns.add(chunk.finish(out, position));
            position += columns.getLast().getTotal_compressed_size();
        }
        describe(columns, start, rows);
        chunks.clear();
        rows = 0;
    }

    /** Adds another file's row group byte for byte. Its page indexes and Bloom filters, which lie elsewhere, are left out. */
    void copy(ParquetFile source, RowGroup group, Runnable progress) throws IOException {
        endRowGroup();
        long start = position;
        List<ColumnMetaData> columns = new ArrayList<>();
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
            ColumnMetaData chunk = ParquetFile.chunk(group, leaf).deepCopy();
            long from = ParquetFile.start(chunk);
            long length = chunk.getTotal_compressed_size();
            for (long done = 0; done < length; done += COPY_BYTES) {
                long at = from + done;
                int count = (int) Math.min(COPY_BYTES, length - done);
                out.write(Reading.guard(ParquetFormat.NAME, source.file(), () -> source.bytes(at, count)));
                progress.run();
            }
            if (from < chunk.getData_page_offset()) {
                chunk.setDictionary_page_offset(position);
            } else {
                chunk.unsetDictionary_page_offset();
            }
            chunk.setData_page_offset(chunk.getData_page_offset() - from + position);
            chunk.unsetIndex_page_offset();
            chunk.unsetBloom_filter_offset();
            chunk.unsetBloom_filter_length();
            columns.add(chunk);
            position += length;
        }
        describe(columns, start, group.getNum_rows()).setSorting_columns(group.getSorting_columns());
    }

    private RowGroup describe(List<ColumnMetaData> columns, long start, long count) {
        long uncompressed = 0;
        List<ColumnChunk> described = new ArrayList<>();
        for (ColumnMetaData column : columns) {
            described.add(new ColumnChunk(0).setMeta_data(column));
            uncompressed += column.getTotal_uncompressed_size();
        }
        RowGroup group = new RowGroup(described, uncompressed, count)
                .setFile_offset(start)
                .setTotal_compressed_size(position - start);
        footer.addToRow_groups(group);
        footer.setNum_rows(footer.getNum_rows() + count);
        return group;
    }

    /** Writes the footer and closes the stream. */
    void finish() throws IOException {
        try (out) {
            endRowGroup();
            ByteArrayOutputStream tail = new ByteArrayOutputStream();
            Util.writeFileMetaData(footer, tail);
            byte[] length = new byte[Integer.BYTES];
            Bytes.putInt(length, 0, tail.size());
            tail.writeBytes(length);
            tail.writeBytes(ParquetFile.MAGIC);
            tail.writeTo(out);
        }
    }
}
