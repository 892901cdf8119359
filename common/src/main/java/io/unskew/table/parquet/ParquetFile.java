package io.unskew.table.parquet;

import static java.util.Objects.requireNonNull;

import io.unskew.data.Bytes;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.columnar.OpenFile;
import io.unskew.table.columnar.Reading;
import io.unskew.table.columnar.StoredTime;
import io.unskew.table.columnar.WriterMarks;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** A Parquet file and its footer. */
final class ParquetFile implements OpenFile {
    static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
    static final String PROLEPTIC = "writer.date.proleptic";

    private static final int TAIL = Integer.BYTES + MAGIC.length;
    /** What all columns together read ahead of their pages. */
    private static final int READ_AHEAD = 4 << 20;

    private final Configuration conf;
    private final DataFile file;
    private final FSDataInputStream in;
    private final FileMetaData footer;
    private final long dataEnd;
    private final SchemaTree tree;
    private final ChunkReader.Scratch scratch = new ChunkReader.Scratch();

    static ParquetFile open(Configuration conf, DataFile file) throws IOException {
        return Reading.open(conf, file, in -> new ParquetFile(conf, file, in));
    }

    ParquetFile(Configuration conf, DataFile file, FSDataInputStream in) throws IOException {
        this.conf = conf;
        this.file = file;
        this.in = in;
        if (file.length() < MAGIC.length + TAIL) {
            throw new EOFException("it is too short");
        }
        byte[] tail = bytes(file.length() - TAIL, TAIL);
        String magic = new String(tail, Integer.BYTES, MAGIC.length, StandardCharsets.ISO_8859_1);
        if (magic.equals("PARE")) {
            throw encrypted();
        }
        int length = Bytes.getInt(tail, 0);
        dataEnd = file.length() - TAIL - length;
        if (!magic.equals("PAR1") || length <= 0 || dataEnd < MAGIC.length) {
            throw new IOException("it does not end with a footer");
        }
        footer = Util.readFileMetaData(new ByteArrayInputStream(bytes(dataEnd, length)), length);
        tree = new SchemaTree(footer);
    }

    private static UnskewException encrypted() {
        return new UnskewException("it uses Parquet's own encryption, which is not supported");
    }

    byte[] bytes(long start, int length) throws IOException {
        byte[] bytes = new byte[length];
        in.seek(start);
        in.readFully(bytes);
        return bytes;
    }

    DataFile file() {
        return file;
    }

    FileMetaData footer() {
        return footer;
    }

    List<RowGroup> groups() {
        return requireNonNull(footer.getRow_groups());
    }

    SchemaTree tree() {
        return tree;
    }

    @Override
    public Schema columns() {
        return new Schema(tree.columns().stream()
                .map(node -> new Field(node.name(), tree.type(node)))
                .toList());
    }

    @Override
    public long estimateRows() {
        return footer.getNum_rows();
    }

    @Override
    public Rows rows(FileSlice slice, List<Integer> columns, Selection selection) {
        return new ParquetRows(this, slice, columns, selection);
    }

    static ColumnMetaData chunk(RowGroup group, int leaf) {
        ColumnChunk chunk = requireNonNull(group.getColumns()).get(leaf);
        if (chunk.isSetCrypto_metadata()) {
            throw encrypted();
        }
        if (!Objects.toString(chunk.getFile_path(), "").isEmpty()) {
            throw new UnskewException("it only describes other files. Move it out of the table.");
        }
        return requireNonNull(chunk.getMeta_data());
    }

    static long start(ColumnMetaData chunk) {
        long dictionary = chunk.getDictionary_page_offset();
        return dictionary > 0 && dictionary < chunk.getData_page_offset() ? dictionary : chunk.getData_page_offset();
    }

    /** Returns the byte that decides which slice has a row group. It lies in the file whatever the footer says. */
    long anchor(RowGroup group) {
        return group.getColumnsSize() == 0 ? 0 : Math.clamp(start(chunk(group, 0)) + size(group) / 2, 0, dataEnd);
    }

    static long size(RowGroup group) {
        long size = 0;
        for (int leaf = 0; leaf < group.getColumnsSize(); leaf++) {
            size += chunk(group, leaf).getTotal_compressed_size();
        }
        return size;
    }

    /** @param readers how many columns are read side by side */
    ChunkReader read(RowGroup group, int leaf, int readers) {
        ColumnMetaData chunk = chunk(group, leaf);
        long start = start(chunk);
        long end = Math.min(dataEnd, start + chunk.getTotal_compressed_size());
        ChunkInput input = new ChunkInput(in, start, end, dataEnd, Math.clamp(READ_AHEAD / readers, 1 << 10, 1 << 16));
        return new ChunkReader(tree.leaves().get(leaf), chunk, input, scratch);
    }

    /**
     * Hive's rules for files that do not say how they store time apply to those of parquet-java, which Hive and Spark
     * write with. Other writers have only ever used the proleptic calendar, and their INT96 is a wall-clock time.
     */
    LogicalTypes.Times times() {
        Map<String, String> metadata = new HashMap<>();
        for (KeyValue pair : Objects.requireNonNullElse(footer.getKey_value_metadata(), List.<KeyValue>of())) {
            metadata.put(pair.getKey(), Objects.requireNonNullElse(pair.getValue(), ""));
        }
        WriterMarks marks = new WriterMarks(metadata, file.storage());
        String writer = Objects.requireNonNullElse(footer.getCreated_by(), "");
        boolean java = writer.equals("parquet-mr") || writer.startsWith("parquet-mr ");
        boolean hive = java || metadata.containsKey(PROLEPTIC);
        StoredTime dates =
                marks.time(PROLEPTIC, java && !conf.getBoolean("hive.parquet.date.proleptic.gregorian.default", false));
        StoredTime counted = marks.isSpark() ? dates : new StoredTime(dates.zone(), false, false);
        StoredTime int96 = marks.int96(hive);
        return new LogicalTypes.Times(dates, counted, hive || writer.startsWith("parquet-mr") ? int96 : int96.local());
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
