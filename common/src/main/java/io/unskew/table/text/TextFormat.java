package io.unskew.table.text;

import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.Format;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Hive's delimited text, as {@code LazySimpleSerDe} reads and writes it. */
public final class TextFormat implements Format {
    private final LastFile<TextLayout> lastFile = new LastFile<>(TextLayout::of);

    @Override
    public Inspection inspect(Configuration conf, List<DataFile> files) throws IOException {
        List<String> cells = new ArrayList<>();
        for (DataFile file : Inference.sample(files)) {
            TextLayout layout = TextFile.peek(conf, file, TextLayout::of);
            List<byte[]> header = layout.header();
            for (int field = cells.size(); field < Math.max(layout.fieldCount(), header.size()); field++) {
                cells.add(field < header.size() ? Inference.headerCell(file, header.get(field)) : "");
            }
        }
        return new Inspection(Inference.columns(conf, files, Inference.names(cells)), detect(conf, files), true);
    }

    @Override
    public Storage detect(Configuration conf, List<DataFile> files) {
        return Inference.withDelimiter(conf, files, "\t", text -> {
            TextLayout layout = TextLayout.of(text);
            return layout.isSplit() ? layout.delimiter() : "";
        });
    }

    @Override
    public OptionalLong estimateRows(Configuration conf, DataFile file) {
        return OptionalLong.of(TextFile.peek(conf, file, TextFile::estimateLines));
    }

    @Override
    public Splitting splitting(DataFile file) {
        return TextFile.splitting(file);
    }

    @Override
    public void read(Configuration conf, FileSlice slice, TableScan scan, BadRows badRows, Sink sink)
            throws IOException {
        Storage storage = slice.file().storage();
        Table table = scan.table();
        LastFile.Open<TextLayout> open = lastFile.open(conf, slice.file());
        TextFile text = open.text();
        TextLayout layout = open.layout();
        RowDecoder decoder = layout.decoder(scan, slice.file(), badRows);
        Dialect dialect = layout.dialect(storage, table);
        int header = TextFile.lines(storage, Storage.HEADER);
        int footer = TextFile.lines(storage, Storage.FOOTER);
        long endLine = footer == 0 ? Long.MAX_VALUE : text.countLines() - footer;
        try (Lines lines = text.read(slice, header)) {
            LineChunks chunks = new LineChunks(lines, LineChunks.CHUNK);
            FieldScanner scanner =
                    new FieldScanner(dialect, table.columns().size() == 1 && layout.fieldCount() <= 1, chunks);
            while (sink.wantsMore() && chunks.scanNext(scanner)) {
                decoder.decode(
                        scanner, scanner.rowAtLine(slice.start() == 0 ? header : 0), scanner.rowAtLine(endLine), sink);
            }
        }
    }

    @Override
    public void close() throws IOException {
        lastFile.close();
    }

    @Override
    public String extension(Storage storage) {
        return Codec.of(storage).extension();
    }

    @Override
    public Sink write(Configuration conf, FSDataOutputStream out, Schema columns, Storage storage, long memory)
            throws IOException {
        Dialect dialect =
                Dialect.of(storage, Dialect.HIVE_DELIMITER, columns.size()).withRawDelimiter(storage);
        byte escape = dialect.escape() == Dialect.NO_ESCAPE ? (byte) '\n' : (byte) dialect.escape();
        LineWriter.Style style = new LineWriter.Style(
                dialect.delimiter(), dialect.nullText(), dialect.nullText(), escape, false, new HiveEscaping(dialect));
        return new LineWriter(TextFile.create(out, storage), columns, style)
                .framed(TextFile.lines(storage, Storage.HEADER), TextFile.lines(storage, Storage.FOOTER));
    }
}
