package io.unskew.table.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.UnskewException;
import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.Format;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableReader;
import io.unskew.table.TableScan;
import io.unskew.table.text.Codec;
import io.unskew.table.text.Inference;
import io.unskew.table.text.LastFile;
import io.unskew.table.text.Limits;
import io.unskew.table.text.LineWriter;
import io.unskew.table.text.Lines;
import io.unskew.table.text.RowDecoder;
import io.unskew.table.text.TextFile;
import io.unskew.table.text.TypeGuess;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;

/** CSV and TSV. A quoted line break hides where rows start, so a file is cut only if {@code multiline} is false. */
public final class CsvFormat implements Format {
    public static final String MULTILINE = "multiline";

    private static final int CHUNK = 128 << 10;

    private final LastFile<CsvLayout> lastFile = new LastFile<>(CsvLayout::of);

    @Override
    public Inspection inspect(Configuration conf, List<DataFile> files) throws IOException {
        SequencedMap<String, String> names = new LinkedHashMap<>();
        Set<String> labelled = new HashSet<>();
        boolean emptyIsString = false;
        for (DataFile file : Inference.sample(files)) {
            CsvLayout layout = TextFile.peek(conf, file, CsvLayout::of);
            emptyIsString |= layout.fieldCount() > 0 && !layout.allQuoted();
            List<String> found = layout.header().isEmpty()
                    ? Inference.unnamed(layout.fieldCount())
                    : Inference.names(layout.header());
            for (int field = 0; field < found.size(); field++) {
                names.putIfAbsent(Inference.folded(found.get(field)), found.get(field));
                if (layout.header().isEmpty() || !layout.header().get(field).isEmpty()) {
                    labelled.add(Inference.folded(found.get(field)));
                }
            }
            if (layout.fieldCount() == 0) {
                // Reading names the fault, if one is why no first row was found.
                Table table = Table.of("ALIAS", file.path(), Schema.EMPTY, file.storage());
                try (TableReader reader = new TableReader(conf, TableScan.all(table), (_, _) -> false)) {
                    reader.read(file.whole(), Sink.of(_ -> {}));
                }
            }
        }
        List<String> columns = List.copyOf(names.values());
        List<TypeGuess> guesses = Inference.guesses(conf, files, columns, emptyIsString);
        int count = columns.size();
        // A separator at the end of every line makes a column with no name and no value.
        while (count > 1
                && Inference.readsWhole(files)
                && guesses.get(count - 1).isBlank()
                && !labelled.contains(Inference.folded(columns.get(count - 1)))) {
            count--;
        }
        return new Inspection(Inference.schema(columns, guesses.subList(0, count)), detect(conf, files), true);
    }

    @Override
    public Storage detect(Configuration conf, List<DataFile> files) {
        return Inference.withDelimiter(
                conf, files, CsvLayout.usualSeparator(files.getFirst().path()), text -> {
                    CsvLayout layout = CsvLayout.of(text);
                    return layout.fieldCount() > 1 ? layout.separator() : "";
                });
    }

    @Override
    public Splitting splitting(DataFile file) {
        return file.storage().option(MULTILINE).orElse("true").equals("false")
                ? TextFile.splitting(file)
                : Splitting.NONE;
    }

    @Override
    public OptionalLong estimateRows(Configuration conf, DataFile file) {
        return OptionalLong.of(TextFile.peek(conf, file, TextFile::estimateLines));
    }

    @Override
    public void read(Configuration conf, FileSlice slice, TableScan scan, BadRows badRows, Sink sink)
            throws IOException {
        DataFile file = slice.file();
        boolean whole = splitting(file) == Splitting.NONE;
        if (whole && slice.start() > 0) {
            return;
        }
        LastFile.Open<CsvLayout> open = lastFile.open(conf, file);
        TextFile text = open.text();
        CsvLayout layout = open.layout();
        RowDecoder decoder = new RowDecoder(
                scan,
                CsvColumns.fields(scan, file, layout),
                Math.max(1, layout.fieldCount()),
                !layout.allQuoted(),
                badRows);
        int footer = TextFile.lines(file.storage(), Storage.FOOTER);
        long endLine = footer == 0 ? Long.MAX_VALUE : text.countLines() - footer;
        int headerLines = CsvLayout.hasHeader(file.storage()) ? layout.linesAbove() + 1 : 0;
        try (Lines lines = text.read(whole ? file.whole() : slice, headerLines)) {
            read(lines, layout, scan.table(), endLine, decoder, sink);
        }
    }

    @Override
    public void close() throws IOException {
        lastFile.close();
    }

    @Override
    public String extension(Storage storage) {
        return (storage.option(Storage.DELIMITER).orElse(",").equals("\t") ? ".tsv" : ".csv")
                + Codec.of(storage).extension();
    }

    @Override
    public Sink write(Configuration conf, FSDataOutputStream out, Schema columns, Storage storage, long memory)
            throws IOException {
        return writer(TextFile.create(out, storage), columns, storage, style(storage));
    }

    /** Returns how the storage spells rows. Null is an empty field unless it names a text for it. */
    public static LineWriter.Style style(Storage storage) {
        CsvSyntax syntax =
                CsvSyntax.of(storage, storage.option(Storage.DELIMITER).orElse(","), false);
        byte[] reserved = syntax.nullText(storage);
        return new LineWriter.Style(
                CsvSyntax.bytes(syntax.separator()),
                storage.option(Storage.NULL).isPresent() ? reserved : new byte[0],
                reserved,
                (byte) syntax.quote(),
                syntax.escape() != CsvSyntax.NONE,
                new CsvQuoting(syntax, reserved));
    }

    /** Starts with a header unless the storage says that there is none. */
    public static LineWriter writer(OutputStream out, Schema columns, Storage storage, LineWriter.Style style) {
        int header = CsvLayout.isUndeclared(storage) ? 1 : TextFile.lines(storage, Storage.HEADER);
        return new LineWriter(out, columns, style).framed(header, TextFile.lines(storage, Storage.FOOTER));
    }

    private static void read(Lines lines, CsvLayout layout, Table table, long endLine, RowDecoder decoder, Sink sink)
            throws IOException {
        Storage storage = lines.file().storage();
        CsvSyntax syntax = CsvSyntax.of(storage, layout.separator(), layout.spaced());
        CsvRows rows = new CsvRows(lines, syntax);
        CsvReader<CsvRows> reader = syntax.parse(lines.stream(), rows);
        Iterator<CsvRows> records = reader.iterator();
        boolean keepsBlankLines = table.columns().size() == 1 && layout.fieldCount() <= 1;
        boolean dropsEmptyRows = !keepsBlankLines && CsvLayout.isUndeclared(storage);
        boolean atHeader = lines.start() == 0 && CsvLayout.hasHeader(storage);
        // A file with no first row has only empty ones, or a fault.
        long firstLine = layout.fieldCount() == 0 && CsvLayout.hasHeader(storage) ? Long.MAX_VALUE : 0;
        if (atHeader) {
            reader.skipLines(layout.linesAbove());
        }
        while (sink.wantsMore() && parseNext(records, rows, table)) {
            int row = rows.rows() - 1;
            long line = rows.line(row);
            if (atHeader
                    || line < firstLine
                    || line >= endLine
                    || (dropsEmptyRows ? rows.isEmptyRow(row) : !keepsBlankLines && rows.isBlankLine(row))) {
                atHeader = false;
                rows.dropLastRow();
            } else if (rows.size() >= CHUNK) {
                decoder.decode(rows, 0, rows.rows(), sink);
                rows.clear();
            }
        }
        decoder.decode(rows, 0, rows.rows(), sink);
    }

    private static boolean parseNext(Iterator<CsvRows> records, CsvRows rows, Table table) throws IOException {
        try {
            return records.hasNext() && records.next() != null;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            if (cause instanceof UnskewException limit) {
                throw limit;
            }
            String problem = String.valueOf(cause.getMessage()).contains("buffer size")
                    ? "a field is longer than the limit of %d MiB".formatted(Limits.LINE_BYTES >> 20)
                    : "a quoted field is never closed, or text follows its closing quote";
            throw new UnskewException(
                    "%s: %s. The file may be cut off; if quotes in it are plain text, use --read %s.quote="
                            .formatted(rows.place(rows.rows()), problem, table.name()),
                    e);
        }
    }
}
