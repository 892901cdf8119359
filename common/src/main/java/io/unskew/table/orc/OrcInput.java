package io.unskew.table.orc;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.WideColumn;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.columnar.ColumnRange;
import io.unskew.table.columnar.OpenFile;
import io.unskew.table.columnar.StoredTime;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.orc.BinaryColumnStatistics;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** An ORC file and its footer. Timestamps come as the wall-clock times that their writer saw. */
final class OrcInput implements OpenFile {
    private static final List<String> TRANSACTIONAL =
            List.of("operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row");

    private final DataFile file;
    private final ReaderImpl reader;
    private final FSDataInputStream in;
    private final StripeSource source;
    private final ZoneId zone;
    private @Nullable List<StripeStatistics> statistics;

    /** @param proleptic whether days are moved to our calendar, or stay as they are stored */
    OrcInput(Configuration conf, DataFile file, boolean proleptic) throws IOException {
        this.file = file;
        zone = StoredTime.defaultZone(file.storage());
        OrcFile.ReaderOptions options =
                OrcFile.readerOptions(conf).maxLength(file.length()).useUTCTimestamp(true);
        reader = new ReaderImpl(file.path(), options);
        options.convertToProlepticGregorian(proleptic || reader.writerUsedProlepticGregorian());
        in = reader.takeFile();
        source = new StripeSource(
                in, file.length(), reader, TimeZone.getTimeZone(zone).getID());
    }

    DataFile file() {
        return file;
    }

    Reader reader() {
        return reader;
    }

    /** Returns the type of a row, or refuses the file. */
    TypeDescription rowType() {
        TypeDescription row = reader.getSchema();
        OrcTypes.checkLimits(row, -1);
        if (row.getCategory() != TypeDescription.Category.STRUCT) {
            throw new UnskewException("it holds values of type %s, and a table needs structs".formatted(row));
        }
        if (row.getFieldNames().equals(TRANSACTIONAL)) {
            throw new UnskewException(
                    "it belongs to a transactional (ACID) table. Copy the table to an external one in Hive.");
        }
        // Without its key the library would give a column's masked values, and say nothing.
        if (reader.getEncryptionVariants().length > 0) {
            throw new UnskewException("it uses ORC's own encryption, which is not supported");
        }
        return row;
    }

    @Override
    public Schema columns() {
        TypeDescription row = rowType();
        return new Schema(IntStream.range(0, row.getChildren().size())
                .mapToObj(at -> new Field(
                        row.getFieldNames().get(at),
                        OrcTypes.of(row.getChildren().get(at))))
                .toList());
    }

    /** Returns a stripe's statistics, unless its writer kept none. */
    Optional<StripeStatistics> statistics(StripeInformation stripe) {
        if (statistics == null) {
            try {
                statistics = reader.getStripeStatistics();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return statistics.size() == reader.getStripes().size()
                ? Optional.of(statistics.get((int) stripe.getStripeId()))
                        .filter(found -> found.getColumn(0).getNumberOfValues() == stripe.getNumberOfRows())
                : Optional.empty();
    }

    byte[] bytes(StripeInformation stripe) throws IOException {
        return source.bytes(stripe.getOffset(), stripe.getLength());
    }

    StripeRows read(StripeInformation stripe, boolean[] included) throws IOException {
        return new StripeRows(reader, source, stripe, included);
    }

    /** Marks some columns, with all that they hold. */
    boolean[] include(List<Integer> columns) {
        boolean[] included = new boolean[reader.getSchema().getMaximumId() + 1];
        included[0] = true;
        for (int column : columns) {
            TypeDescription type = reader.getSchema().getChildren().get(column);
            Arrays.fill(included, type.getId(), type.getMaximumId() + 1, true);
        }
        return included;
    }

    /** Returns a batch with vectors for these columns alone, and as many rows as make about {@link Batch#BYTES}. */
    VectorizedRowBatch newBatch(List<Integer> columns) {
        boolean[] included = include(columns);
        ColumnStatistics[] totals = reader.getStatistics();
        long bytes = 0;
        for (int id = 1; id < Math.min(totals.length, included.length); id++) {
            long text = switch (totals[id]) {
                case StringColumnStatistics strings -> strings.getSum();
                case BinaryColumnStatistics binary -> binary.getSum();
                default -> 0;
            };
            bytes += included[id]
                    ? text + Long.BYTES * Math.max(reader.getNumberOfRows(), totals[id].getNumberOfValues())
                    : 0;
        }
        long width = Math.max(1, bytes / Math.max(1, reader.getNumberOfRows()));
        int rows = Math.clamp(Math.min(Batch.BYTES / width, reader.getNumberOfRows()), 1, Batch.ROWS);
        VectorizedRowBatch batch =
                new VectorizedRowBatch(reader.getSchema().getChildren().size(), rows);
        for (int column : columns) {
            batch.cols[column] =
                    OrcTypes.newVector(reader.getSchema().getChildren().get(column), rows);
        }
        return batch;
    }

    @Override
    public long estimateRows() {
        return reader.getNumberOfRows();
    }

    @Override
    public Rows rows(FileSlice slice, List<Integer> columns, Selection selection) {
        List<TypeDescription> types = reader.getSchema().getChildren();
        List<Type> stored = columns().types();
        boolean[] included = include(columns);
        VectorizedRowBatch batch = newBatch(columns);
        StoredTime instants = new StoredTime(zone, false, false);
        Iterator<StripeInformation> stripes = reader.getStripes().iterator();
        return new Rows() {
            private @Nullable StripeRows stripe;
            private long batchStart;
            private long next;

            @Override
            public @Nullable Batch next() throws IOException {
                while (stripe == null || !stripe.next(batch)) {
                    if (!stripes.hasNext()) {
                        return null;
                    }
                    StripeInformation candidate = stripes.next();
                    if (isWanted(candidate, slice, selection)) {
                        stripe = read(candidate, included);
                    } else {
                        next += candidate.getNumberOfRows();
                    }
                }
                batchStart = next;
                next += batch.size;
                List<Column> read = new ArrayList<>();
                for (int column : columns) {
                    Column values = Vectors.toColumn(batch.cols[column], stored.get(column), batch.size);
                    if (types.get(column).getCategory() == TypeDescription.Category.TIMESTAMP_INSTANT) {
                        instants.toWallClock(((WideColumn) values).high(), batch.size);
                    }
                    read.add(values);
                }
                return new Batch(read, batch.size);
            }

            @Override
            public String place(int row) {
                return "row " + (batchStart + row + 1);
            }
        };
    }

    private boolean isWanted(StripeInformation stripe, FileSlice slice, Selection selection) {
        long anchor = Math.clamp(stripe.getOffset() + stripe.getLength() / 2, 0, file.length() - 1);
        return anchor >= slice.start()
                && anchor < slice.end()
                && selection.mayMatch(column -> statistics(stripe)
                        .map(found -> StripeRanges.of(
                                reader.getSchema().getChildren().get(column), found, reader.getWriterVersion()))
                        .orElse(ColumnRange.UNKNOWN));
    }

    @Override
    public void close() throws IOException {
        source.close();
        in.close();
    }
}
