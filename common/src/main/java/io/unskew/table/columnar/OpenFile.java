package io.unskew.table.columnar;

import io.unskew.data.Batch;
import io.unskew.data.Schema;
import io.unskew.table.FileSlice;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A file whose header or footer has been read. Its methods may throw anything when the file is damaged. */
public interface OpenFile extends Closeable {
    /** Rows in the file's own types. */
    interface Rows {
        /** Returns the next batch, or null at the end. */
        @Nullable
        Batch next() throws IOException;

        /** Says where a row of the last batch lies, such as {@code row 12}. */
        String place(int row);
    }

    /** Decides from statistics whether a row group or a stripe is read. */
    interface Selection {
        /** @param ranges by the position of a column in the file */
        boolean mayMatch(IntFunction<ColumnRange> ranges);
    }

    Schema columns();

    /** Returns the count of rows, or an estimate of it if the format keeps none. */
    long estimateRows() throws IOException;

    /**
     * Starts to read a slice. It is called once at most.
     *
     * @param columns rising positions in {@link #columns()}, none of them nested; may be empty
     */
    Rows rows(FileSlice slice, List<Integer> columns, Selection selection) throws IOException;
}
