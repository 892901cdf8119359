package io.unskew.table.text;

import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.FileSystems;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the top of a file of Hive text says about all of it.
 *
 * @param delimiterBytes the delimiter as the file spells it
 * @param header the cells of the last header line; empty if there is none
 * @param fieldCount of the first row that is not blank; 0 if there is none
 * @param firstField of that row
 */
public record TextLayout(
        String delimiter, byte[] delimiterBytes, List<byte[]> header, int fieldCount, String firstField) {
    private static final int FIRST_READ = 1024;

    /** Reads the top of a file with one delimiter. */
    public interface Attempt {
        TextLayout read(String delimiter, Dialect dialect) throws IOException;
    }

    public static TextLayout of(TextFile text) throws IOException {
        return of(text.file().storage(), (delimiter, dialect) -> read(text, delimiter, dialect));
    }

    /** A file whose storage names no delimiter is split at {@code \001} if its first row has one, else at tabs. */
    public static TextLayout of(Storage storage, Attempt attempt) throws IOException {
        String delimiter = storage.option(Storage.DELIMITER).orElse(Dialect.HIVE_DELIMITER);
        Dialect dialect = Dialect.of(storage, delimiter, 0);
        TextLayout layout = attempt.read(delimiter, dialect);
        if (layout.isSplit()) {
            return layout;
        }
        if (storage.option(Storage.DELIMITER).isEmpty()) {
            return attempt.read("\t", Dialect.of(storage, "\t", 0));
        }
        Dialect raw = dialect.withRawDelimiter(storage);
        return raw.delimiter().length < dialect.delimiter().length ? attempt.read(delimiter, raw) : layout;
    }

    /** Returns the layout of a file whose first row is this one of the scanner's, if it has so many. */
    public static TextLayout at(String delimiter, Dialect dialect, List<byte[]> header, FieldScanner scanner, int row) {
        boolean present = row < scanner.rows();
        return new TextLayout(
                delimiter,
                dialect.delimiter(),
                header,
                present ? scanner.fieldCount(row) : 0,
                present ? scanner.column(0, row, row + 1).stringAt(0) : "");
    }

    /** Whether the delimiter occurs at all. */
    public boolean isSplit() {
        return (fieldCount == 0 ? header.size() : fieldCount) > 1;
    }

    public Dialect dialect(Storage storage, Table table) {
        return Dialect.of(storage, delimiter, table.columns().size()).withDelimiter(delimiterBytes);
    }

    /** Refuses a file that plainly does not fit its table. */
    public RowDecoder decoder(TableScan scan, DataFile file, BadRows badRows) {
        if (fieldCount == 1) {
            RowDecoder.requireDelimiter(scan.table(), FileSystems.display(file.path()), firstField);
        }
        RowDecoder.requireInferred(scan.table(), file, fieldCount);
        return RowDecoder.positional(
                scan,
                Math.clamp(fieldCount, 1, dialect(file.storage(), scan.table()).maxFields()),
                badRows);
    }

    private static TextLayout read(TextFile text, String delimiter, Dialect dialect) throws IOException {
        int headerLines = TextFile.lines(text.file().storage(), Storage.HEADER);
        List<byte[]> header = List.of();
        try (Lines lines = text.read()) {
            LineChunks chunks = new LineChunks(lines, FIRST_READ);
            FieldScanner scanner = new FieldScanner(dialect, false, chunks);
            while (chunks.scanNext(scanner)) {
                int row = scanner.rowAtLine(headerLines);
                if (row > 0) {
                    header = IntStream.range(0, scanner.fieldCount(row - 1))
                            .mapToObj(
                                    field -> scanner.column(field, row - 1, row).bytesAt(0))
                            .toList();
                }
                if (row < scanner.rows()) {
                    return at(delimiter, dialect, header, scanner, row);
                }
            }
            return at(delimiter, dialect, header, scanner, scanner.rows());
        }
    }
}
