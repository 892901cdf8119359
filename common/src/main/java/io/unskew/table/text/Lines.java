package io.unskew.table.text;

import io.unskew.data.UnskewException;
import io.unskew.table.DataFile;
import io.unskew.table.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;

/**
 * Whole lines of a file, as UTF-8.
 *
 * @param start where in the file they start
 * @param sizeHint about how many bytes they take
 * @param verbatim whether the stream has the file's own bytes, so that an offset in one is an offset in the other
 */
public record Lines(DataFile file, InputStream stream, long start, long sizeHint, boolean verbatim, Charset charset)
        implements Closeable {
    /** Names a row for a message, from its line (from 0) and its offset in the stream; a negative offset is unknown. */
    public String place(long line, long offset) {
        String name = FileSystems.display(file.path());
        if (start == 0) {
            return name + ", line " + (line + 1);
        }
        return verbatim && offset >= 0
                ? name + ", byte " + (start + offset)
                : name + ", line " + (line + 1) + " after byte " + start;
    }

    /** Returns a row in the file's own charset. */
    public byte[] restore(byte[] row) {
        try {
            return Transcoder.restore(row, charset);
        } catch (IOException | UnskewException _) {
            // Invalid bytes passed through, and by chance spell a character that the charset lacks.
            return row;
        }
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
