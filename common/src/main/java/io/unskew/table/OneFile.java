package io.unskew.table;

import io.unskew.data.Batch;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import io.unskew.table.csv.CsvFormat;
import io.unskew.table.csv.CsvLayout;
import io.unskew.table.text.LineWriter;
import io.unskew.table.text.TextFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as one {@code .csv} or {@code .tsv} file for a spreadsheet. The file appears whole when the sink is
 * finished, and closing an unfinished sink leaves no trace.
 */
public final class OneFile implements Sink, Closeable {
    /** {@code keep} writes text that a spreadsheet would run as a formula without a leading apostrophe. */
    public static final String FORMULAS = "formulas";
    /** {@code true} starts the file with a byte-order mark, by which Excel knows UTF-8. */
    public static final String BYTE_ORDER_MARK = "bom";

    private final Configuration conf;
    private final FileSystem system;
    private final Path target;
    private final Path draft;
    private final Schema columns;
    private final Storage storage;
    private final boolean overwrite;
    private @Nullable OutputStream stream;
    private @Nullable Sink writer;
    private long guardedCells;

    /** Refuses a target that is in the way, and writes nothing yet. The options are those of {@code --write}. */
    public OneFile(Configuration conf, Path target, Schema columns, Map<String, String> options, Destination.Mode mode)
            throws IOException {
        this.conf = conf;
        this.columns = columns;
        system = FileSystems.of(conf, target);
        this.target = system.makeQualified(target);
        draft = FileSystems.child(this.target.getParent(), ".unskew-" + UUID.randomUUID());
        storage = StorageOptions.apply(
                Storage.of(FormatKind.CSV).with(Storage.DELIMITER, CsvLayout.usualSeparator(target)), options);
        overwrite = mode == Destination.Mode.OVERWRITE;
        String name = FileSystems.display(this.target);
        if (mode == Destination.Mode.APPEND) {
            throw new UsageException("--append adds files to a folder, and %s is one file. Use --overwrite, or a folder"
                    .formatted(name));
        }
        if (system.exists(target) && system.getFileStatus(target).isDirectory()) {
            throw new UnskewException(
                    "%s exists and is a folder, but its name asks for one file. Choose another name".formatted(name));
        }
        if (!overwrite && system.exists(target)) {
            throw new UnskewException("%s already exists. Use --overwrite to replace it".formatted(name));
        }
    }

    /** Whether an output's name asks for one file. */
    public static boolean isNamedBy(Path target) {
        String name = target.getName().toLowerCase(Locale.ROOT);
        return name.endsWith(".csv") || name.endsWith(".tsv");
    }

    public Path path() {
        return target;
    }

    /** How many cells, header included, got a leading apostrophe. */
    public long guardedCells() {
        return guardedCells;
    }

    @Override
    public void accept(Batch batch) {
        writer().accept(batch);
    }

    @Override
    public void finish() {
        writer().finish();
        try {
            if (system instanceof RawLocalFileSystem local) {
                StandardCopyOption[] how = overwrite
                        ? new StandardCopyOption[] {StandardCopyOption.ATOMIC_MOVE}
                        : new StandardCopyOption[0];
                Files.move(
                        local.pathToFile(draft).toPath(),
                        local.pathToFile(target).toPath(),
                        how);
            } else {
                FileContext.getFileContext(target.toUri(), conf)
                        .rename(draft, target, overwrite ? Options.Rename.OVERWRITE : Options.Rename.NONE);
            }
            stream = null;
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    @Override
    public void close() throws IOException {
        OutputStream unfinished = stream;
        stream = null;
        if (unfinished != null) {
            try (unfinished) {
                system.delete(draft, false);
            }
        }
    }

    private Sink writer() {
        if (writer == null) {
            try {
                stream = system.create(draft, false);
                if (overwrite && system.exists(target)) {
                    system.setPermission(draft, system.getFileStatus(target).getPermission());
                }
                OutputStream text = TextFile.create(stream, storage);
                if (storage.option(BYTE_ORDER_MARK).orElse("").equals("true")) {
                    text.write("\uFEFF".getBytes(StandardCharsets.UTF_8));
                }
                LineWriter.Style style = CsvFormat.style(storage);
                writer = CsvFormat.writer(
                        text,
                        columns,
                        storage,
                        storage.option(FORMULAS).orElse("").equals("keep") ? style : guarding(style));
            } catch (IOException e) {
                throw unwritable(e);
            }
        }
        return writer;
    }

    private LineWriter.Style guarding(LineWriter.Style plain) {
        return new LineWriter.Style(
                plain.delimiter(),
                plain.nullText(),
                plain.reserved(),
                plain.special(),
                true,
                (column, data, from, to, out, at) -> {
                    if (column.type().layout() != Type.Layout.BYTES || !isFormula(data, from, to)) {
                        return plain.quoting().write(column, data, from, to, out, at);
                    }
                    guardedCells++;
                    byte[] guarded = new byte[to - from + 1];
                    guarded[0] = '\'';
                    System.arraycopy(data, from, guarded, 1, to - from);
                    return plain.quoting().write(column, guarded, 0, guarded.length, out, at);
                });
    }

    /** A negative number is no formula, even in a column of strings. */
    private static boolean isFormula(byte[] data, int from, int to) {
        int at = from;
        while (at < to && (data[at] == ' ' || data[at] == '\n')) {
            at++;
        }
        if (at == to || "=+-@\t\r".indexOf(data[at]) < 0) {
            return false;
        }
        int end = at + 1;
        while (end < to && (data[end] == '.' || (data[end] >= '0' && data[end] <= '9'))) {
            end++;
        }
        return data[at] != '-' || end < to;
    }

    private UnskewException unwritable(IOException cause) {
        return new UnskewException("cannot write %s: %s".formatted(FileSystems.display(target), cause), cause);
    }
}
