package io.unskew.table.text;

import io.unskew.table.Concatenation;
import io.unskew.table.DataFile;
import io.unskew.table.Storage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Joins files of Hive text that agree in codec, charset, delimiter, header and field count. Each line counts as a row. */
public final class TextConcatenation implements Concatenation<LinePiece> {
    private static final String LIKELY_DELIMITERS = ",;|";

    @Override
    public LinePiece open(Configuration conf, DataFile file) throws IOException {
        return LinePiece.open(conf, file, TextConcatenation::shape);
    }

    private static LinePiece.Shape shape(TextFile text) throws IOException {
        Storage storage = text.file().storage();
        TextLayout top = TextLayout.of(text);
        StringBuilder layout = new StringBuilder(top.delimiter()).append('\n').append(top.fieldCount());
        for (byte[] cell : top.header()) {
            layout.append('\n').append(new String(cell, StandardCharsets.ISO_8859_1));
        }
        if (top.fieldCount() == 1 && storage.option(Storage.DELIMITER).isEmpty()) {
            layout.append('\n').append(likelySplit(top.firstField()));
        }
        return new LinePiece.Shape(layout.toString(), TextFile.lines(storage, Storage.HEADER), OptionalLong.empty());
    }

    /** An undeclared row of one field may have a delimiter that its readers know of, and their field counts must hold. */
    private static String likelySplit(String row) {
        for (int index = 0; index < LIKELY_DELIMITERS.length(); index++) {
            char delimiter = LIKELY_DELIMITERS.charAt(index);
            long count = row.chars().filter(next -> next == delimiter).count();
            if (count > 0) {
                return delimiter + Long.toString(count);
            }
        }
        return "";
    }

    @Override
    public Joiner<LinePiece> join(
            Configuration conf, LinePiece first, FSDataOutputStream out, long memory, Runnable progress)
            throws IOException {
        return first.join(out, progress);
    }

    @Override
    public long rows(Configuration conf, DataFile file) throws IOException {
        try (TextFile text = TextFile.open(conf, file)) {
            long framing = TextFile.lines(file.storage(), Storage.HEADER)
                    + (long) TextFile.lines(file.storage(), Storage.FOOTER);
            return Math.max(0, LinePiece.countLines(text) - framing);
        }
    }
}
