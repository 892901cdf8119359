package io.unskew.table.text;

import io.unskew.table.Concatenation;
import io.unskew.table.DataFile;
import io.unskew.table.Storage;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.OptionalLong;
import org.apache.commons.io.output.WriterOutputStream;
import org.apache.hadoop.conf.Configuration;

/**
 * A file of lines that is ready to be joined with others. Its rows are copied byte for byte. Its byte-order mark, header
 * and footer are left out, and the joined file has those of its first piece.
 */
public final class LinePiece implements Concatenation.Piece {
    private static final int BUFFER = 256 << 10;
    private static final int PACKED_BUFFER = 32 << 10;
    private static final List<String> KEPT_EXTENSIONS = List.of(".csv", ".tsv", ".txt", ".log", ".json");

    /**
     * What a format finds in a file.
     *
     * @param layout its delimiter, header and field count
     * @param headerLines how many lines come before the rows
     * @param rows if they are not simply the other lines
     */
    public record Shape(String layout, long headerLines, OptionalLong rows) {}

    /** Reads the shape off an open file. */
    public interface Inspector {
        Shape inspect(TextFile text) throws IOException;
    }

    private final TextFile text;
    private final Shape shape;
    private final Charset charset;
    /** Whether the charset is known only from the byte-order mark, which the joined file then needs too. */
    private final boolean marked;

    private final int footerLines;
    private final long bodyLines;
    private final Lines lines;
    private final LineCopy copy;
    private final String layout;

    private LinePiece(TextFile text, Storage storage, Shape shape, Charset charset) throws IOException {
        this.text = text;
        this.shape = shape;
        this.charset = charset;
        marked = !charset.equals(Transcoder.charset(storage));
        footerLines = TextFile.lines(storage, Storage.FOOTER);
        bodyLines = footerLines == 0 ? LineCopy.ALL : Math.max(0, countLines(text) - shape.headerLines() - footerLines);
        lines = text.read();
        copy = new LineCopy(lines.stream(), bufferFor(text));
        // In a folder that nobody has declared, a file that is not text must not be glued to anything.
        boolean binary = storage.option(Storage.DELIMITER).isEmpty() && copy.startsWithBinary();
        layout = binary
                ? text.file().path().toString()
                : String.join("\n", text.codec().name(), charset.name(), shape.layout());
    }

    public static LinePiece open(Configuration conf, DataFile file, Inspector inspector) throws IOException {
        TextFile text = TextFile.open(conf, file);
        try {
            Shape shape = inspector.inspect(text);
            Charset charset;
            try (Lines top = text.read()) {
                charset = top.charset();
            }
            if (Transcoder.hasPlainLineEnds(charset) && !charset.equals(StandardCharsets.UTF_8)) {
                // Read as UTF-8 its bytes pass unchanged, which two conversions would not promise.
                text.close();
                Storage verbatim = file.storage().with(Storage.CHARSET, "UTF-8");
                text = TextFile.open(
                        conf, new DataFile(file.path(), file.length(), file.modified(), verbatim, file.partition()));
            }
            return new LinePiece(text, file.storage(), shape, charset);
        } catch (IOException | RuntimeException e) {
            text.close();
            throw e;
        }
    }

    static long countLines(TextFile text) throws IOException {
        try (Lines all = text.read()) {
            return new LineCopy(all.stream(), bufferFor(text)).skip(LineCopy.ALL, () -> {});
        }
    }

    private static int bufferFor(TextFile text) {
        return text.codec() == Codec.NONE ? (int) Math.min(BUFFER, text.file().length() + 1) : PACKED_BUFFER;
    }

    @Override
    public String layout() {
        return layout;
    }

    @Override
    public String extension() {
        String plain = TextFile.plainName(text.file().path());
        return KEPT_EXTENSIONS.stream().filter(plain::endsWith).findFirst().orElse("")
                + text.codec().extension();
    }

    /** Starts the file of which this is the first piece. */
    public Concatenation.Joiner<LinePiece> join(OutputStream file, Runnable progress) throws IOException {
        OutputStream packed = text.codec().compress(new BufferedOutputStream(file, BUFFER));
        OutputStream out = Transcoder.hasPlainLineEnds(charset) ? packed : Encoded.of(packed, charset);
        if (marked) {
            out.write("\uFEFF".getBytes(StandardCharsets.UTF_8));
        }
        return new Concatenation.Joiner<>() {
            private final ByteArrayOutputStream footer = new ByteArrayOutputStream();
            private boolean begun;

            @Override
            public long append(LinePiece piece) throws IOException {
                if (begun) {
                    piece.copy.skip(piece.shape.headerLines(), progress);
                } else {
                    piece.copyExactly(piece.shape.headerLines(), out, progress);
                }
                long copied = piece.copy.copy(piece.bodyLines, out, progress);
                if (!begun) {
                    piece.copyExactly(footerLines, footer, progress);
                }
                begun = true;
                return piece.shape.rows().orElse(copied);
            }

            @Override
            public void finish() throws IOException {
                footer.writeTo(out);
                out.close();
            }
        };
    }

    /** Pads with blank lines, or rows of later pieces would stand where a reader expects the header. */
    private void copyExactly(long count, OutputStream out, Runnable progress) throws IOException {
        for (long line = copy.copy(count, out, progress); line < count; line++) {
            out.write('\n');
        }
    }

    @Override
    public void close() throws IOException {
        try (text) {
            lines.close();
        }
    }

    /** Kept apart so that only UTF-16 loads it. Unlike {@link Transcoder}, it takes writes that end within a character. */
    private static final class Encoded {
        static OutputStream of(OutputStream out, Charset charset) throws IOException {
            return WriterOutputStream.builder()
                    .setWriter(new OutputStreamWriter(out, charset))
                    .setCharset(StandardCharsets.UTF_8)
                    .get();
        }
    }
}
