package io.unskew.table.csv;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.unskew.table.Storage;
import io.unskew.table.text.Dialect;
import io.unskew.table.text.Limits;
import io.unskew.table.text.PieceStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * The punctuation of a CSV file. The parser sees one char for each byte, so values pass through without being decoded,
 * and the texts here are spelled in that way too.
 *
 * @param escape stands before a quote or itself, as in OpenCSV
 * @param spaced whether a space after a separator belongs to it
 */
record CsvSyntax(String separator, char quote, char escape, boolean spaced) {
    /** No byte reads as this. */
    static final char NONE = '\uffff';

    static CsvSyntax of(Storage storage, String separator, boolean spaced) {
        char quote = character(storage.option(Storage.QUOTE).orElse("\""));
        char escape = character(storage.option(Storage.ESCAPE).orElse(""));
        return new CsvSyntax(
                new String(separator.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1),
                quote,
                escape == quote || quote == NONE ? NONE : escape,
                spaced);
    }

    static byte[] bytes(String chars) {
        return chars.getBytes(StandardCharsets.ISO_8859_1);
    }

    /** Tab-separated files often come from Hive, MySQL or Unskew's standard output, which write null as {@code \N}. */
    byte[] nullText(Storage storage) {
        return storage.option(Storage.NULL)
                .orElse(separator.equals("\t") ? Dialect.HIVE_NULL : "")
                .getBytes(StandardCharsets.UTF_8);
    }

    CsvReader<CsvRows> parse(InputStream text, CsvRows rows) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .quoteCharacter(quote)
                .commentCharacter((char) (NONE - 1))
                .trimWhitespacesAroundQuotes(spaced)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .maxBufferSize(Limits.LINE_BYTES)
                .build(
                        rows,
                        new InputStreamReader(
                                escape == NONE ? text : doublingQuotes(text), StandardCharsets.ISO_8859_1));
    }

    /** FastCSV knows doubled quotes only, so escaped ones are rewritten on their way in. */
    private InputStream doublingQuotes(InputStream text) {
        return new PieceStream() {
            private final byte[] raw = new byte[8192];
            private final ByteBuffer piece = ByteBuffer.allocate(raw.length + 1);
            private boolean afterEscape;
            private boolean inQuotes;

            @Override
            protected @Nullable ByteBuffer nextPiece() throws IOException {
                int count = text.read(raw);
                if (count < 0) {
                    boolean pending = afterEscape;
                    afterEscape = false;
                    return pending ? piece.clear().put((byte) escape).flip() : null;
                }
                piece.clear();
                for (int index = 0; index < count; index++) {
                    byte next = raw[index];
                    if (afterEscape) {
                        afterEscape = false;
                        if (next == quote ? inQuotes : next != escape) {
                            piece.put((byte) (next == quote ? quote : escape));
                        }
                        piece.put(next);
                    } else if (next == escape) {
                        afterEscape = true;
                    } else {
                        inQuotes ^= next == quote;
                        piece.put(next);
                    }
                }
                return piece.flip();
            }
        };
    }

    private static char character(String option) {
        return option.isEmpty() || option.charAt(0) == 0 ? NONE : option.charAt(0);
    }
}
