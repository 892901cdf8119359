package io.unskew.table.avro;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.columnar.OpenFile;
import io.unskew.table.columnar.Reading;
import io.unskew.table.columnar.StoredTime;
import io.unskew.table.columnar.WriterMarks;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/** An Avro container file. A block belongs to the slice in which the marker before it starts. */
final class AvroFile implements OpenFile {
    static final String PROLEPTIC = "writer.proleptic";

    /** A count of none, a length of none, and the marker. */
    private static final int EMPTY_BLOCK = 2 + DataFileConstants.SYNC_SIZE;

    private static final int SAMPLED_BYTES = 1 << 18;

    private final Configuration conf;
    private final DataFile file;
    private final Records records = new Records();
    private final DataFileReader<Records> reader;

    /** Takes the library's place in decoding a record, so that none becomes an object. */
    private static final class Records implements DatumReader<Records> {
        private FieldDecoder[] fields = {};
        private long bytes;

        @Override
        public void setSchema(org.apache.avro.Schema schema) {}

        @Override
        public Records read(Records reuse, Decoder in) throws IOException {
            for (FieldDecoder field : fields) {
                bytes += field.read((BinaryDecoder) in);
            }
            return this;
        }
    }

    /** The file as it was listed, though it may have grown since. */
    static final class Input extends InputStream implements SeekableInput {
        private final FSDataInputStream in;
        private final long length;

        Input(FSDataInputStream in, long length) {
            this.in = in;
            this.length = length;
        }

        @Override
        public long length() {
            return length;
        }

        @Override
        public int read() throws IOException {
            return in.getPos() < length ? in.read() : -1;
        }

        @Override
        public void seek(long position) throws IOException {
            in.seek(position);
        }

        @Override
        public long tell() throws IOException {
            return in.getPos();
        }

        @Override
        public int read(byte[] into, int offset, int count) throws IOException {
            long left = length - in.getPos();
            return left <= 0 ? -1 : in.read(into, offset, (int) Math.min(count, left));
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }

    static AvroFile open(Configuration conf, DataFile file) throws IOException {
        return Reading.open(conf, file, in -> new AvroFile(conf, file, in));
    }

    private AvroFile(Configuration conf, DataFile file, FSDataInputStream in) throws IOException {
        this.conf = conf;
        this.file = file;
        reader = new DataFileReader<>(new Input(in, file.length()), records);
    }

    @Override
    public Schema columns() {
        if (reader.getSchema().getType() != org.apache.avro.Schema.Type.RECORD) {
            throw new UnskewException("it holds values of type %s, and a table needs records"
                    .formatted(reader.getSchema().getType().getName()));
        }
        AvroTypes types = new AvroTypes();
        return new Schema(reader.getSchema().getFields().stream()
                .map(field -> new Field(field.name(), types.of(field.schema(), 0)))
                .toList());
    }

    /** Returns whether a record follows in a block before {@code end}. The library alone takes a cut-off block for the end. */
    private boolean hasNext(long end) throws IOException {
        while (!reader.pastSync(end)) {
            if (reader.hasNext()) {
                return true;
            }
            if (reader.getBlockCount() != 0 || file.length() - reader.previousSync() < EMPTY_BLOCK) {
                throw new EOFException("it ends inside the block at byte " + reader.previousSync());
            }
            reader.sync(reader.previousSync());
        }
        return false;
    }

    @Override
    public long estimateRows() throws IOException {
        long start = reader.previousSync();
        long rows = 0;
        while (hasNext(Math.min(file.length(), start + SAMPLED_BYTES))) {
            rows += reader.getBlockCount();
            reader.nextBlock();
        }
        return rows == 0 ? 0 : Math.round((double) rows * (file.length() - start) / (reader.previousSync() - start));
    }

    @Override
    public Rows rows(FileSlice slice, List<Integer> columns, Selection selection) throws IOException {
        Schema stored = columns();
        records.fields = new FieldDecoder[stored.size()];
        for (int field = 0; field < stored.size(); field++) {
            boolean wanted = Collections.binarySearch(columns, field) >= 0;
            records.fields[field] =
                    new FieldDecoder(reader.getSchema().getFields().get(field).schema(), stored.type(field), wanted);
        }
        if (slice.start() > 0) {
            reader.sync(slice.start());
        }
        int batchRows = Math.clamp(Batch.BYTES / Long.BYTES / Math.max(1, columns.size()), 1, Batch.ROWS);
        return new Rows() {
            private long block;

            @Override
            public @Nullable Batch next() throws IOException {
                block = reader.previousSync();
                records.bytes = 0;
                int rows = 0;
                for (; rows < batchRows && records.bytes < Batch.BYTES && hasNext(slice.end()); rows++) {
                    reader.next(records);
                }
                if (rows == 0) {
                    return null;
                }
                List<Column> read = new ArrayList<>();
                for (int column : columns) {
                    read.add(records.fields[column].take(rows, AvroFile.this::time));
                }
                return new Batch(read, rows);
            }

            @Override
            public String place(int row) {
                return "after byte " + block;
            }
        };
    }

    private StoredTime time() {
        Map<String, String> metadata = new HashMap<>();
        for (String key : reader.getMetaKeys()) {
            if (!key.startsWith("avro.")) {
                metadata.put(key, reader.getMetaString(key));
            }
        }
        return new WriterMarks(metadata, file.storage())
                .time(PROLEPTIC, !conf.getBoolean("hive.avro.proleptic.gregorian.default", false));
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
