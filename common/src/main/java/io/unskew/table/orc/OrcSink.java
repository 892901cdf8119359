package io.unskew.table.orc;

import io.unskew.data.Batch;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.orc.CompressionKind;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Writes batches as ORC. */
final class OrcSink implements Sink {
    /** What a vector takes for each row, at most. */
    private static final int SLOT_BYTES = 64;

    private final Schema columns;
    private final WriterImpl writer;
    private final int maxRows;
    private @Nullable VectorizedRowBatch vectors;

    OrcSink(Configuration conf, FSDataOutputStream out, Schema columns, CompressionKind codec, long memory)
            throws IOException {
        this.columns = columns;
        writer = OrcOutput.open(out, OrcOutput.options(conf, OrcTypes.describe(columns), codec, memory));
        maxRows = Math.clamp(memory / 8 / SLOT_BYTES / Math.max(1, columns.size()), 16, Batch.ROWS);
    }

    @Override
    public void accept(Batch batch) {
        int step = Math.clamp(batch.rows(), 1, maxRows);
        if (vectors == null || vectors.getMaxSize() < step) {
            vectors = writer.getSchema().createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, step);
        }
        try {
            for (int from = 0; from < batch.rows(); from += step) {
                vectors.size = Math.min(step, batch.rows() - from);
                for (int column = 0; column < columns.size(); column++) {
                    Vectors.fill(vectors.cols[column], columns.type(column), batch.column(column), from, vectors.size);
                }
                OrcOutput.write(writer, vectors);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void finish() {
        try {
            writer.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
