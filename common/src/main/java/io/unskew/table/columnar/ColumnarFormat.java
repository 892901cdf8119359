package io.unskew.table.columnar;

import io.unskew.data.Batch;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.Format;
import io.unskew.table.Storage;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Reads a table from files that each carry a schema, which need not be the table's. */
public abstract class ColumnarFormat implements Format {
    /** The most levels of arrays, maps and structs in a file's schema. */
    public static final int MAX_NESTING = 100;
    /** The most columns in a file, those inside nested ones included. */
    public static final int MAX_COLUMNS = 50_000;

    private static final int PARALLEL_FOOTERS = 16;

    private final String name;

    protected ColumnarFormat(String name) {
        this.name = name;
    }

    protected abstract OpenFile open(Configuration conf, DataFile file) throws IOException;

    /** Refuses a schema as soon as a walk over it passes a limit. */
    public static void checkLimits(int nesting, int columns) {
        if (nesting > MAX_NESTING) {
            throw new UnskewException("its columns are nested more than %d levels deep".formatted(MAX_NESTING));
        }
        if (columns > MAX_COLUMNS) {
            throw new UnskewException("it has more than %d columns".formatted(MAX_COLUMNS));
        }
    }

    /** Every file is asked, since any of them may add a column. */
    @Override
    public final Inspection inspect(Configuration conf, List<DataFile> files) {
        SchemaUnion union = new SchemaUnion();
        Function<DataFile, Map.Entry<Path, Schema>> ask = file -> Map.entry(file.path(), columns(conf, file));
        Stream<DataFile> filled = files.stream().filter(file -> file.length() > 0);
        (files.size() <= PARALLEL_FOOTERS
                        ? filled.map(ask)
                        : filled.gather(Gatherers.mapConcurrent(PARALLEL_FOOTERS, ask)))
                .forEachOrdered(file -> union.add(file.getKey(), file.getValue()));
        return new Inspection(union.columns(), files.getFirst().storage(), false);
    }

    private Schema columns(Configuration conf, DataFile file) {
        return Reading.guard(name, file, () -> {
            try (OpenFile open = open(conf, file)) {
                return open.columns();
            }
        });
    }

    @Override
    public final OptionalLong estimateRows(Configuration conf, DataFile file) {
        return Reading.guard(name, file, () -> {
            try (OpenFile open = open(conf, file)) {
                return OptionalLong.of(open.estimateRows());
            }
        });
    }

    @Override
    public final Splitting splitting(DataFile file) {
        return Splitting.COARSE;
    }

    @Override
    public final void read(Configuration conf, FileSlice slice, TableScan scan, BadRows badRows, Sink sink)
            throws IOException {
        DataFile file = slice.file();
        if (slice.length() == 0) {
            return;
        }
        try (OpenFile open = Reading.guard(name, file, () -> open(conf, file))) {
            ColumnMapping mapping =
                    Reading.guard(name, file, () -> new ColumnMapping(file.path(), open.columns(), scan));
            OpenFile.Rows rows = Reading.guard(name, file, () -> open.rows(slice, mapping.fileColumns(), mapping));
            Reading.Step<Optional<Batch>> next = () -> Optional.ofNullable(rows.next());
            while (sink.wantsMore()) {
                Optional<Batch> stored = Reading.guard(name, file, next);
                if (stored.isEmpty()) {
                    return;
                }
                Batch batch = mapping.convert(stored.get(), rows, badRows);
                if (batch.rows() > 0) {
                    sink.accept(batch);
                }
            }
        }
    }

    /** Returns the codec that {@link Storage#COMPRESSION} names, in lower case; snappy by default. */
    public static String compression(Storage storage) {
        String codec = storage.option(Storage.COMPRESSION).orElse("snappy").toLowerCase(Locale.ROOT);
        return codec.equals("uncompressed") || codec.equals("null") ? "none" : codec;
    }

    /** Returns the type as which a column is written: a bare NULL, for which no reader has a type, is an int. */
    public static Type writtenType(Field column) {
        return switch (column.type().kind()) {
            case VOID -> Type.INT;
            case NESTED ->
                throw new UnskewException("cannot write column %s: no job writes nested values".formatted(column));
            default -> column.type();
        };
    }
}
