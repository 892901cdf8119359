package io.unskew.table.columnar;

import io.unskew.data.UnskewException;
import io.unskew.table.DataFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.security.AccessControlException;

/** Turns whatever a decoder throws at a bad file into one error that names the file. */
public final class Reading {
    /** Work that reads a file and does nothing else, so that any failure of it is the file's. */
    public interface Step<T> {
        T run() throws IOException;
    }

    private Reading() {}

    public static <T> T guard(String format, DataFile file, Step<T> step) {
        try {
            return step.run();
        } catch (UnskewException refused) {
            throw new UnskewException(file.path() + ": " + refused.getMessage(), refused);
        } catch (FileNotFoundException | AccessControlException | InterruptedIOException failure) {
            throw new UnskewException("cannot read %s: %s".formatted(file.path(), failure.getMessage()), failure);
        } catch (IOException | RuntimeException failure) {
            throw damaged(format, file, failure);
        } catch (OutOfMemoryError full) {
            // A damaged length asks for one huge array, and failing to get it leaves the heap as it was.
            throw new UnskewException(
                    "out of memory while reading %s. Raise the heap with -Xmx; if that does not help, the file is damaged."
                            .formatted(file.path()),
                    full);
        } catch (StackOverflowError deep) {
            throw new UnskewException(
                    "%s: it is nested more than %d levels deep".formatted(file.path(), ColumnarFormat.MAX_NESTING),
                    deep);
        }
    }

    public static UnskewException damaged(String format, DataFile file, Exception failure) {
        String detail = Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName());
        return new UnskewException(
                "%s is cut off, damaged or not %s (%s). Restore it, or move it out of the table."
                        .formatted(
                                file.path(), format, detail.lines().findFirst().orElse("")),
                failure);
    }

    /** Opens a file and hands the stream to {@code reader}, which owns it unless it fails. */
    public static <T> T open(Configuration conf, DataFile file, Opener<T> reader) throws IOException {
        FSDataInputStream in = file.path().getFileSystem(conf).open(file.path());
        try {
            return reader.open(in);
        } catch (Throwable failure) {
            try (in) {
                throw failure;
            }
        }
    }

    /** Reads the header or footer of a file. */
    public interface Opener<T> {
        T open(FSDataInputStream in) throws IOException;
    }
}
