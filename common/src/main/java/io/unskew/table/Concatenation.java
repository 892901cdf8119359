package io.unskew.table;

import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;

/**
 * Joins whole files of one format with no table schema, so that nested columns pass through. A merge opens each file
 * once: {@link #open} runs a few files ahead on other threads, and one thread appends the pieces in order.
 *
 * @param <P> an opened file, which keeps what was read of its header or footer
 */
public interface Concatenation<P extends Concatenation.Piece> {
    /** An opened file. The caller closes it, whether or not it was appended. */
    interface Piece extends Closeable {
        /**
         * Files may be joined exactly when this is equal: it covers the schema, the codec and whatever else the writer
         * recorded that changes the meaning of values. A joined file has the layout of its pieces.
         */
        String layout();

        /** The end of the joined file's name, such as {@code .parquet}; may be empty. */
        String extension();
    }

    /** A file in the making. After a failure the caller closes the stream and drops the file. */
    interface Joiner<P> {
        /** Adds all rows of a piece after those so far, and returns how many the piece says that it has. */
        long append(P piece) throws IOException;

        /** Completes the file and closes its stream. */
        void finish() throws IOException;
    }

    /** Opens a file that is not empty, reading no further than its listed length. Safe on several threads. */
    P open(Configuration conf, DataFile file) throws IOException;

    /**
     * Starts a file with the layout of {@code first}, which is not yet appended.
     *
     * @param memory about the most bytes to buffer
     * @param progress to be called for each block or batch, so that a long copy is not taken for a hung task
     */
    Joiner<P> join(Configuration conf, P first, FSDataOutputStream out, long memory, Runnable progress)
            throws IOException;

    /** Counts the rows of a joined file by reading it back, to check against the sum of its pieces. */
    long rows(Configuration conf, DataFile file) throws IOException;
}
