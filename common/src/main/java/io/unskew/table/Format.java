package io.unskew.table;

import io.unskew.data.Schema;
import io.unskew.data.Sink;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;

/** One file format. Every failure is an {@link UnskewException} or an {@link IOException}. */
public interface Format extends Closeable {
    /** How finely a file can be cut into slices. */
    enum Splitting {
        /** Only from its start, as with gzip. */
        NONE,
        /** At large units such as row groups, so a small slice is usually empty. */
        COARSE,
        /** Nearly anywhere, so slices of a few kilobytes can sample it. */
        FINE
    }

    /** What a file says of itself, or what its rows suggest. */
    record Inspection(Schema columns, Storage storage, boolean inferred) {}

    /** Reads the columns off the files of an undeclared table, of which there is at least one. */
    Inspection inspect(Configuration conf, List<DataFile> files) throws IOException;

    /** Returns the files' storage with what they show of it, such as a delimiter. A file that cannot be read is ignored. */
    default Storage detect(Configuration conf, List<DataFile> files) {
        return files.getFirst().storage();
    }

    /** Decides without opening the file. */
    Splitting splitting(DataFile file);

    /**
     * Passes on the slice's rows in file order, until the sink wants no more, and does not finish the sink. The scan
     * selects data columns only.
     */
    void read(Configuration conf, FileSlice slice, TableScan scan, BadRows badRows, Sink sink) throws IOException;

    /** Closes the file that {@link #read} may have left open for its next slice. */
    @Override
    default void close() throws IOException {}

    /** Tells how many rows a file has, from its footer or its first bytes. Asked only of files that are not FINE. */
    default OptionalLong estimateRows(Configuration conf, DataFile file) throws IOException {
        return OptionalLong.empty();
    }

    /** The end of a written file's name, such as {@code .csv.gz}; may be empty. */
    String extension(Storage storage);

    /** Starts a file, buffering about {@code memory} bytes at most. Finishing the sink closes the stream. */
    Sink write(Configuration conf, FSDataOutputStream out, Schema columns, Storage storage, long memory)
            throws IOException;
}
