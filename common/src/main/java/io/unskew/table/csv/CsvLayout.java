package io.unskew.table.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.unskew.data.UnskewException;
import io.unskew.table.DataFile;
import io.unskew.table.Storage;
import io.unskew.table.text.Inference;
import io.unskew.table.text.Limits;
import io.unskew.table.text.Lines;
import io.unskew.table.text.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/**
 * What the top of a CSV file says about all of it.
 *
 * @param spaced whether the header has a space after every separator, as in a file that a person typed
 * @param linesAbove how many lines come before the header, such as a title
 * @param header the header's cells, less the spaces around them; empty if the file has none
 * @param fieldCount of the header, or else of the first row; 0 for a file with no rows
 * @param firstField of the same row
 * @param allQuoted whether every field is in quotes, which then cannot tell an empty string from a missing value
 */
public record CsvLayout(
        String separator,
        boolean spaced,
        int linesAbove,
        List<String> header,
        int fieldCount,
        String firstField,
        boolean allQuoted) {
    private static final int FIRST_READ = 16 << 10;
    private static final int ROWS_SEEN = 40;
    private static final String SEPARATOR_LINE = "sep=";
    /** Among equally good ones the first wins. */
    private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|", "\1");

    /** The first bytes of a file, whether they are all of it, and how many lines are known to be above its header. */
    private record Top(Lines lines, byte[] bytes, boolean whole, int skipped) {}

    /** The top of the file as one separator splits it. The header is at an index of the rows. */
    private record Reading(String separator, boolean spaced, List<TopRow> rows, int header) {
        /** Returns the header's cells after the first. */
        Stream<String> laterNames() {
            return rows.isEmpty()
                    ? Stream.empty()
                    : rows.get(header).cells().stream().skip(1);
        }

        int width() {
            return rows.isEmpty() ? 0 : rows.get(header).cells().size();
        }

        /** The share of the rows from the header on that are as wide as it is. */
        double agreement() {
            List<TopRow> table = rows.subList(header, rows.size());
            return table.stream().filter(row -> row.cells().size() == width()).count() / (double) table.size();
        }
    }

    public static CsvLayout of(TextFile text) throws IOException {
        for (int size = FIRST_READ; ; size *= 8) {
            try (Lines lines = text.read()) {
                byte[] top = lines.stream().readNBytes(Math.min(size, Limits.LINE_BYTES));
                boolean whole = top.length < Math.min(size, Limits.LINE_BYTES);
                Reading best = bestReading(lines, top, whole);
                if (whole || best.rows().size() > 1 || size >= Limits.LINE_BYTES) {
                    return of(text.file(), best);
                }
            }
        }
    }

    /** Whether a storage leaves the header to be found, as for a file that a person saved. */
    static boolean isUndeclared(Storage storage) {
        return storage.option(Storage.HEADER).isEmpty();
    }

    static boolean hasHeader(Storage storage) {
        return isUndeclared(storage) || TextFile.lines(storage, Storage.HEADER) > 0;
    }

    /** The separator of a file that shows none. */
    public static String usualSeparator(Path file) {
        return TextFile.plainName(file).endsWith(".tsv") ? "\t" : ",";
    }

    private static CsvLayout of(DataFile file, Reading reading) {
        if (reading.rows().isEmpty()) {
            return new CsvLayout(reading.separator(), reading.spaced(), 0, List.of(), 0, "", false);
        }
        TopRow first = reading.rows().get(reading.header());
        String firstField = new String(CsvSyntax.bytes(first.cells().getFirst()), StandardCharsets.UTF_8);
        boolean allQuoted = reading.rows().stream().skip(reading.header()).allMatch(TopRow::allQuoted);
        if (!hasHeader(file.storage())) {
            return new CsvLayout(
                    reading.separator(), reading.spaced(), 0, List.of(), reading.width(), firstField, allQuoted);
        }
        List<String> header = first.cells().stream()
                .map(cell -> Inference.headerCell(file, CsvSyntax.bytes(cell)))
                .toList();
        return new CsvLayout(
                reading.separator(), reading.spaced(), first.line(), header, header.size(), firstField, allQuoted);
    }

    private static Reading bestReading(Lines lines, byte[] top, boolean whole) {
        Storage storage = lines.file().storage();
        String text = new String(top, StandardCharsets.ISO_8859_1);
        String firstLine = text.lines().findFirst().orElse("");
        boolean announced = isUndeclared(storage)
                && firstLine.startsWith(SEPARATOR_LINE)
                && firstLine.length() == SEPARATOR_LINE.length() + 1;
        int skipped = announced ? 1 : Math.max(0, TextFile.lines(storage, Storage.HEADER) - 1);
        String usual = usualSeparator(lines.file().path());
        Optional<String> known = storage.option(Storage.DELIMITER)
                .or(() -> announced ? Optional.of(firstLine.substring(SEPARATOR_LINE.length())) : Optional.empty())
                .or(() -> usual.equals("\t") && text.contains(usual) ? Optional.of(usual) : Optional.empty());
        Top start = new Top(lines, top, whole, skipped);
        Reading best = read(start, known.orElse(usual));
        for (String separator : known.isPresent() ? List.<String>of() : SEPARATORS) {
            if (!separator.equals(usual) && text.contains(separator)) {
                Reading next = read(start, separator);
                best = next.width() > 1 && (best.width() <= 1 || isBetter(next, best)) ? next : best;
            }
        }
        return best;
    }

    private static boolean isBetter(Reading next, Reading best) {
        if (next.agreement() != best.agreement()) {
            return next.agreement() > best.agreement();
        }
        // "Price, net;Tax, due" above "1,5;2,5" splits evenly either way, and there the comma belongs to the text.
        boolean commaIsText = best.separator().equals(",") && best.spaced();
        return next.header() != best.header()
                ? next.header() < best.header()
                : next.width() > best.width() || commaIsText;
    }

    private static Reading read(Top top, String separator) {
        Reading plain = read(top, separator, false);
        boolean spaced = isUndeclared(top.lines().file().storage())
                && plain.width() > 1
                && plain.laterNames().allMatch(name -> name.startsWith(" "));
        return spaced ? read(top, separator, true) : plain;
    }

    private static Reading read(Top top, String separator, boolean spaced) {
        Storage storage = top.lines().file().storage();
        CsvSyntax syntax = CsvSyntax.of(storage, separator, spaced);
        CsvRows parsed = new CsvRows(top.lines(), syntax);
        try {
            var reader = syntax.parse(new ByteArrayInputStream(top.bytes()), parsed);
            reader.skipLines(top.skipped());
            Iterator<CsvRows> records = reader.iterator();
            while (records.hasNext() && parsed.rows() < ROWS_SEEN) {
                int row = records.next().rows() - 1;
                if (isUndeclared(storage) ? parsed.isEmptyRow(row) : parsed.isBlankLine(row)) {
                    parsed.dropLastRow();
                }
            }
            if (!top.whole() && parsed.rows() > 0) {
                parsed.dropLastRow();
            }
        } catch (CsvParseException e) {
            // The separator is wrong, the top ends inside quotes, or the file has a fault that reading it will name.
            if (e.getCause() instanceof UnskewException limit) {
                throw limit;
            }
        }
        List<TopRow> rows = IntStream.range(0, parsed.rows())
                .mapToObj(row -> new TopRow((int) parsed.line(row), parsed.cells(row), parsed.isAllQuoted(row)))
                .toList();
        return new Reading(separator, spaced, rows, isUndeclared(storage) ? TopRow.header(rows) : 0);
    }
}
