package io.unskew.table.orc;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.MemoryManagerImpl;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;

/** Sets up the library's writer on our stream and within our memory, with timestamps as wall-clock times. */
final class OrcOutput {
    private static final long MAX_STRIPE = 64 << 20;

    private OrcOutput() {}

    /** The job's own {@code orc.*} settings, such as Bloom filters, apply. */
    static OrcFile.WriterOptions options(Configuration conf, TypeDescription row, CompressionKind codec, long memory) {
        Configuration own = new Configuration(conf);
        // Every stream of every column clears two buffers of this size, however small the file is.
        own.setIfUnset(OrcConf.BUFFER_SIZE.getAttribute(), "32768");
        // A dictionary of mostly distinct strings takes most of the writer's time, and compression saves nearly as
        // much.
        own.setIfUnset(OrcConf.DICTIONARY_KEY_SIZE_THRESHOLD.getAttribute(), "0.2");
        // Memory is checked after each batch. That rules out the hash dictionary, which walks all its buckets to
        // answer.
        own.setIfUnset(OrcConf.ROWS_BETWEEN_CHECKS.getAttribute(), "1");
        return OrcFile.writerOptions(own)
                .setSchema(row)
                .compress(codec)
                .stripeSize(Math.clamp(memory / 2, 1 << 16, MAX_STRIPE))
                .memory(new MemoryManagerImpl(MAX_STRIPE))
                .blockPadding(false)
                .useUTCTimestamp(true)
                .setProlepticGregorian(true);
    }

    /** Closing the writer closes the stream. */
    static WriterImpl open(FSDataOutputStream out, OrcFile.WriterOptions options) throws IOException {
        options.physicalWriter(new PhysicalFsWriter(out, options, new WriterEncryptionVariant[0]));
        return new WriterImpl(null, new Path("stream"), options);
    }

    static void write(WriterImpl writer, VectorizedRowBatch batch) throws IOException {
        for (int column = 0; column < batch.numCols; column++) {
            Vectors.checkWritable(
                    batch.cols[column],
                    batch.size,
                    writer.getSchema().getFieldNames().get(column));
        }
        writer.addRowBatch(batch);
    }
}
