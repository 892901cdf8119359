package io.unskew.table;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Knows the binary formats by their first bytes. */
public final class Signatures {
    /** How much of a file {@link #of} wants to see. */
    public static final int HEAD = 256;

    private Signatures() {}

    public static Optional<FormatKind> of(Configuration conf, DataFile file) {
        try (InputStream in = FileSystems.of(conf, file.path()).open(file.path())) {
            return of(file.path(), in.readNBytes(HEAD));
        } catch (IOException e) {
            throw FileSystems.unreadable(file.path(), e);
        }
    }

    /** Text may begin with ORC or SEQ too, so a match also needs a byte that text lacks, or the format's extension. */
    public static Optional<FormatKind> of(Path file, byte[] head) {
        String start = new String(head, StandardCharsets.ISO_8859_1);
        FormatKind kind;
        if (start.startsWith("PAR1")) {
            kind = FormatKind.PARQUET;
        } else if (start.startsWith("ORC")) {
            kind = FormatKind.ORC;
        } else if (start.startsWith("Obj\1")) {
            kind = FormatKind.AVRO;
        } else if (start.startsWith("RCF\1")) {
            kind = FormatKind.RCFILE;
        } else if (start.startsWith("SEQ")) {
            kind = start.contains("RCFile$KeyBuffer") ? FormatKind.RCFILE : FormatKind.SEQUENCE;
        } else {
            return Optional.empty();
        }
        boolean named = file.getName().toUpperCase(Locale.ROOT).endsWith("." + kind.name());
        return named || hasControlByte(head, 0, head.length) ? Optional.of(kind) : Optional.empty();
    }

    /** Hive's first three delimiters, tabs and line ends count as text. */
    public static boolean hasControlByte(byte[] data, int from, int to) {
        for (int at = from; at < to; at++) {
            int value = data[at];
            if (value == 0 || (value > 3 && value < '\t') || (value > '\r' && value < ' ')) {
                return true;
            }
        }
        return false;
    }
}
