package io.unskew.table.text;

import io.unskew.data.UnskewException;
import io.unskew.table.DataFile;
import io.unskew.table.FileParts;
import io.unskew.table.FileRange;
import io.unskew.table.FileSlice;
import io.unskew.table.FileSystems;
import io.unskew.table.Format;
import io.unskew.table.FormatKind;
import io.unskew.table.Signatures;
import io.unskew.table.Storage;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;

/** An open file of lines. It gives any slice as UTF-8, whatever the file's codec and charset. */
public final class TextFile implements Closeable {
    /** How much of a file is read to estimate its rows. */
    public static final int ESTIMATE_BYTES = 1 << 20;

    /** Learns something from an open file. */
    public interface Question<T> {
        T ask(TextFile text) throws IOException;
    }

    private static final int PROBE = 512;
    private static final int LONGEST_MARK = 3;
    private static final List<String> UNREADABLE = List.of(".lzo", ".lzo_deflate", ".xz", ".br", ".7z");

    private final Configuration conf;
    private final DataFile file;
    private final FSDataInputStream in;
    private final FileParts parts;
    private final Codec codec;
    private Charset charset;
    private int knownHeaderLines;
    private long knownHeaderEnd;

    private TextFile(Configuration conf, DataFile file, FSDataInputStream in) throws IOException {
        this.conf = conf;
        this.file = file;
        this.in = in;
        parts = new FileParts(in, file.length());
        byte[] head = parts.bytes(0, Math.min(Signatures.HEAD, file.length()));
        String start = new String(head, StandardCharsets.ISO_8859_1);
        refuseOtherFormats(head, start);
        codec = Codec.of(file.path()) != Codec.NONE ? Codec.of(file.path()) : codecByStart(start);
        charset = marked(start).orElse(Transcoder.charset(file.storage()));
    }

    public static TextFile open(Configuration conf, DataFile file) throws IOException {
        FSDataInputStream in = FileSystems.of(conf, file.path()).open(file.path());
        try {
            return new TextFile(conf, file, in);
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    /** Opens a file for one question. */
    public static <T> T peek(Configuration conf, DataFile file, Question<T> question) {
        try (TextFile text = open(conf, file)) {
            return question.ask(text);
        } catch (IOException e) {
            throw FileSystems.unreadable(file.path(), e);
        }
    }

    /** Returns a file's name in lower case, less its codec's extension. */
    public static String plainName(Path file) {
        String name = file.getName().toLowerCase(Locale.ROOT);
        return name.substring(0, name.length() - Codec.of(file).extension().length());
    }

    /** Decides by the name and the options. A file that then turns out to be uncuttable goes to its first slice whole. */
    public static Format.Splitting splitting(DataFile file) {
        Storage storage = file.storage();
        if (lines(storage, Storage.FOOTER) > 0 || !Transcoder.hasPlainLineEnds(Transcoder.charset(storage))) {
            return Format.Splitting.NONE;
        }
        return switch (Codec.of(file.path())) {
            case NONE -> Format.Splitting.FINE;
            case BZIP2 ->
                storage.format() == FormatKind.TEXT && lines(storage, Storage.HEADER) == 0
                        ? Format.Splitting.COARSE
                        : Format.Splitting.NONE;
            default -> Format.Splitting.NONE;
        };
    }

    /** Returns the count of header or footer lines. */
    public static int lines(Storage storage, String option) {
        return storage.option(option).map(Integer::parseInt).orElse(0);
    }

    /** Returns a stream that compresses and encodes UTF-8 as the storage says. Each write must hold whole rows. */
    public static OutputStream create(OutputStream out, Storage storage) throws IOException {
        return Transcoder.fromUtf8(Codec.of(storage).compress(out), Transcoder.charset(storage));
    }

    public DataFile file() {
        return file;
    }

    public Codec codec() {
        return codec;
    }

    /** Returns the whole text, less any byte-order mark. */
    public Lines read() throws IOException {
        return read(file.whole(), 0);
    }

    /** Returns the lines that start in the slice. The first slice gets all header lines, however short it is. */
    public Lines read(FileSlice slice, int headerLines) throws IOException {
        boolean cut = slice.length() < file.length()
                && codec == Codec.of(file.path())
                && Transcoder.hasPlainLineEnds(charset)
                && splitting(file) != Format.Splitting.NONE;
        if (!cut) {
            return slice.start() == 0
                    ? fromTop(codec.decompress(new FileRange(in, 0, file.length())), file.length())
                    : new Lines(file, InputStream.nullInputStream(), slice.start(), 0, false, charset);
        }
        if (codec == Codec.BZIP2) {
            InputStream text = Bzip2Slice.open(conf, in, slice);
            return slice.start() == 0 ? fromTop(text, Long.MAX_VALUE) : lines(text, slice.start(), Long.MAX_VALUE);
        }
        long headerEnd = headerEnd(headerLines);
        long start = slice.start() == 0 ? 0 : Math.max(headerEnd, lineStart(slice.start()));
        long end = Math.max(headerEnd, lineStart(slice.end()));
        InputStream text = parts.stream(start, end);
        return slice.start() == 0 ? fromTop(text, end) : lines(text, start, end - start);
    }

    public long countLines() throws IOException {
        return countLines(Long.MAX_VALUE);
    }

    /** Scales the lines of the file's first bytes to its length. */
    public long estimateLines() throws IOException {
        long lines = countLines(ESTIMATE_BYTES);
        return Math.round((double) lines * file.length() / Math.max(1, in.getPos()));
    }

    private long countLines(long fileBytes) throws IOException {
        try (Lines lines = read()) {
            byte[] buffer = new byte[LineChunks.CHUNK / 8];
            long count = 0;
            byte previous = '\n';
            for (int length;
                    (file.length() <= fileBytes || in.getPos() < fileBytes)
                            && (length = lines.stream().read(buffer)) >= 0; ) {
                for (int at = 0; at < length; at++) {
                    count += previous == '\n' || (previous == '\r' && buffer[at] != '\n') ? 1 : 0;
                    previous = buffer[at];
                }
            }
            return count;
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private Lines fromTop(InputStream text, long length) throws IOException {
        byte[] head = text.readNBytes(LONGEST_MARK);
        Optional<Charset> marked = marked(new String(head, StandardCharsets.ISO_8859_1));
        charset = marked.orElse(charset);
        int mark = marked.map(found -> "\uFEFF".getBytes(found).length).orElse(0);
        InputStream rest = new SequenceInputStream(new ByteArrayInputStream(head, mark, head.length - mark), text);
        return lines(rest, 0, length);
    }

    private Lines lines(InputStream text, long start, long length) {
        boolean verbatim = codec == Codec.NONE && charset.equals(StandardCharsets.UTF_8);
        return new Lines(file, Transcoder.toUtf8(text, charset), start, length, verbatim, charset);
    }

    private long headerEnd(int headerLines) throws IOException {
        if (headerLines != knownHeaderLines) {
            knownHeaderEnd = 0;
            for (int line = 0; line < headerLines && knownHeaderEnd < file.length(); line++) {
                knownHeaderEnd = lineStart(knownHeaderEnd + 1);
            }
            knownHeaderLines = headerLines;
        }
        return knownHeaderEnd;
    }

    /** Returns where the first line starts at or after a position. A line ends with LF, CR or CR LF, as in Hadoop. */
    private long lineStart(long position) throws IOException {
        if (position >= file.length()) {
            return file.length();
        }
        long at = position - 1;
        byte previous = 0;
        for (int size = PROBE; at < file.length(); size = Math.min(4 * size, FileParts.SHORT)) {
            byte[] probe = parts.bytes(at, Math.min(at + size, file.length()));
            for (int index = 0; index < probe.length; index++, at++) {
                if (probe[index] == '\n' || previous == '\r') {
                    return probe[index] == '\n' ? at + 1 : at;
                }
                previous = probe[index];
            }
            if (at - position > Limits.LINE_BYTES) {
                throw Limits.lineTooLong(FileSystems.display(file.path()) + ", byte " + position);
            }
        }
        return file.length();
    }

    private void refuseOtherFormats(byte[] head, String start) {
        String name = FileSystems.display(file.path());
        Signatures.of(file.path(), head).ifPresent(kind -> {
            throw new UnskewException(
                    "%s is in %s format, but its table is text. Declare the right format, or move the file out"
                            .formatted(name, kind));
        });
        if (start.startsWith("PK\3\4") || start.startsWith("\320\317\21\340")) {
            throw new UnskewException(name + " is a workbook or a zip archive, not text. Save it as CSV, or unpack it");
        }
        if (UNREADABLE.stream().anyMatch(name::endsWith)) {
            throw new UnskewException(
                    name + ": this compression is not supported. Use gzip, bzip2, snappy, lz4, zstd or deflate");
        }
    }

    private static Codec codecByStart(String start) {
        if (start.startsWith("\37\213\10")) {
            return Codec.GZIP;
        }
        if (start.startsWith("BZh") && start.startsWith("1AY&SY", 4)) {
            return Codec.BZIP2;
        }
        return start.startsWith("(\265/\375") ? Codec.ZSTD : Codec.NONE;
    }

    private static Optional<Charset> marked(String start) {
        if (start.startsWith("\357\273\277")) {
            return Optional.of(StandardCharsets.UTF_8);
        }
        if (start.startsWith("\377\376")) {
            return Optional.of(StandardCharsets.UTF_16LE);
        }
        return start.startsWith("\376\377") ? Optional.of(StandardCharsets.UTF_16BE) : Optional.empty();
    }
}
