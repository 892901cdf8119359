package io.unskew.table.orc;

import java.io.EOFException;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.orc.DataReader;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.PositionProvider;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.impl.SchemaEvolution;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.TreeReaderFactory;
import org.apache.orc.impl.reader.StripePlanner;
import org.apache.orc.impl.reader.tree.BatchReader;
import org.apache.orc.impl.reader.tree.TypeReader.ReadPhase;
import org.apache.orc.storage.common.io.DiskRangeList;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one stripe. It drives the library's column readers itself, because under the library's own record reader an
 * integer run that damage has made longer than its stream is waited for without end.
 */
final class StripeRows {
    private static final int MAX_RANGE = Integer.MAX_VALUE - 1024;

    private final BatchReader columns;
    private long left;

    StripeRows(ReaderImpl file, DataReader source, StripeInformation stripe, boolean[] included) throws IOException {
        columns = TreeReaderFactory.createRootReader(
                file.getSchema(),
                new TreeReaderFactory.ReaderContext()
                        .setSchemaEvolution(
                                new SchemaEvolution(file.getSchema(), null, new Reader.Options().include(included)))
                        .fileFormat(file.getFileVersion())
                        .useUTCTimestamp(true)
                        .setProlepticGregorian(
                                file.writerUsedProlepticGregorian(), file.getConvertToProlepticGregorian())
                        .setEncryption(file.getEncryption()));
        StripePlanner planner =
                new StripePlanner(
                        file.getSchema(), file.getEncryption(), source, file.getWriterVersion(), true, MAX_RANGE) {
                    @Override
                    public @Nullable InStream getStream(StreamName name) throws IOException {
                        InStream stream = super.getStream(name);
                        return stream == null ? null : new StrictStream(name, stream);
                    }
                };
        planner.parseStripe(stripe, included).readData(null, null, false, ReadPhase.ALL);
        columns.startStripe(planner, ReadPhase.ALL);
        left = stripe.getNumberOfRows();
    }

    /** Fills the batch, or returns false at the end of the stripe. */
    boolean next(VectorizedRowBatch batch) throws IOException {
        if (left <= 0) {
            return false;
        }
        columns.setVectorColumnCount(batch.getDataColumnCount());
        columns.nextBatch(batch, (int) Math.min(left, batch.getMaxSize()), ReadPhase.ALL);
        left -= batch.size;
        return true;
    }

    /** Fails when it is read past its end, which a sound file never asks for. */
    private static final class StrictStream extends InStream {
        private final InStream stream;

        StrictStream(StreamName name, InStream stream) {
            super(name, 0, 0);
            this.stream = stream;
        }

        private int checked(int result) throws EOFException {
            if (result < 0) {
                throw new EOFException(name + " ends before its values do");
            }
            return result;
        }

        @Override
        public int read() throws IOException {
            return checked(stream.read());
        }

        @Override
        public int read(byte[] into, int at, int count) throws IOException {
            return count == 0 ? 0 : checked(stream.read(into, at, count));
        }

        @Override
        public int available() throws IOException {
            return stream.available();
        }

        @Override
        public void seek(PositionProvider index) throws IOException {
            stream.seek(index);
        }

        @Override
        public void changeIv(Consumer<byte[]> modifier) {
            stream.changeIv(modifier);
        }

        @Override
        protected void setCurrent(DiskRangeList range, boolean jump) {
            throw new UnsupportedOperationException("the wrapped stream keeps its own place");
        }

        @Override
        public void close() {
            stream.close();
        }
    }
}
