package io.unskew.table.parquet;

import static java.util.Objects.requireNonNull;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.table.Concatenation;
import io.unskew.table.DataFile;
import io.unskew.table.columnar.Reading;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;

/**
 * Joins Parquet files. A large row group is copied byte for byte. Small ones are decoded only as far as their levels
 * and stored values, which keeps nested columns and every kind of time as they are, and are packed into large ones.
 */
public final class ParquetConcatenation implements Concatenation<ParquetConcatenation.Opened> {
    /** From this size on, a row group reads about as fast as a larger one. */
    private static final long COPY_FROM = 1 << 20;

    /** An opened file. */
    public static final class Opened implements Piece {
        private final ParquetFile file;
        private final FileMetaData layout;
        private final CompressionCodec codec;

        private Opened(ParquetFile file) {
            this.file = file;
            FileMetaData footer = file.footer();
            // The writer's name stays, since readers judge calendars and statistics by it.
            layout = new FileMetaData(footer.getVersion(), footer.getSchema(), 0, List.of())
                    .setCreated_by(footer.getCreated_by())
                    .setColumn_orders(footer.getColumn_orders());
            List<KeyValue> metadata = footer.getKey_value_metadata();
            if (metadata != null) {
                layout.setKey_value_metadata(metadata.stream()
                        .sorted(Comparator.comparing(KeyValue::getKey))
                        .toList());
            }
            CompressionCodec found = CompressionCodec.SNAPPY;
            for (RowGroup group : file.groups()) {
                found = requireNonNull(ParquetFile.chunk(group, 0).getCodec());
            }
            codec = found;
        }

        @Override
        public String layout() {
            return codec + " " + layout;
        }

        @Override
        public String extension() {
            return ".parquet";
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    @Override
    public Opened open(Configuration conf, DataFile file) {
        return Reading.guard(
                ParquetFormat.NAME,
                file,
                () -> Reading.open(conf, file, in -> new Opened(new ParquetFile(conf, file, in))));
    }

    @Override
    public Joiner<Opened> join(Configuration conf, Opened first, FSDataOutputStream out, long memory, Runnable progress)
            throws IOException {
        ParquetOutput output = new ParquetOutput(out, first.layout.deepCopy(), first.codec, memory);
        int[] repetitions = new int[Batch.ROWS];
        int[] definitions = new int[Batch.ROWS];
        return new Joiner<>() {
            @Override
            public long append(Opened piece) throws IOException {
                for (RowGroup group : piece.file.groups()) {
                    if (ParquetFile.size(group) >= COPY_FROM) {
                        output.copy(piece.file, group, progress);
                    } else if (group.getNum_rows() > 0) {
                        for (int leaf = 0; leaf < piece.file.tree().leaves().size(); leaf++) {
                            rebuild(piece.file, group, leaf);
                        }
                        output.addRows(group.getNum_rows());
                    }
                }
                return piece.file.footer().getNum_rows();
            }

            private void rebuild(ParquetFile file, RowGroup group, int leaf) throws IOException {
                ChunkReader reader = file.read(group, leaf, 1);
                boolean nested = file.tree().leaves().get(leaf).maxRepetition() > 0;
                long rows = 0;
                while (true) {
                    int entries = Reading.guard(ParquetFormat.NAME, file.file(), reader::available);
                    if (entries == 0) {
                        break;
                    }
                    int present = Reading.guard(
                            ParquetFormat.NAME,
                            file.file(),
                            () -> reader.readLevels(repetitions, definitions, entries));
                    Column values = Reading.guard(ParquetFormat.NAME, file.file(), () -> reader.readValues(present));
                    output.chunk(leaf).write(repetitions, definitions, entries, values, present);
                    rows += nested
                            ? Arrays.stream(repetitions, 0, entries)
                                    .filter(level -> level == 0)
                                    .count()
                            : entries;
                    progress.run();
                }
                if (rows != group.getNum_rows()) {
                    throw Reading.damaged(ParquetFormat.NAME, file.file(), new IOException(ChunkReader.WRONG_ROWS));
                }
            }

            @Override
            public void finish() throws IOException {
                output.finish();
            }
        };
    }

    @Override
    public long rows(Configuration conf, DataFile file) throws IOException {
        try (Opened joined = open(conf, file)) {
            return joined.file.groups().stream()
                    .mapToLong(RowGroup::getNum_rows)
                    .sum();
        }
    }
}
