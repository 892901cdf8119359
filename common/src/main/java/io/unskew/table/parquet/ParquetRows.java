package io.unskew.table.parquet;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.Values;
import io.unskew.table.FileSlice;
import io.unskew.table.columnar.ColumnRange;
import io.unskew.table.columnar.OpenFile;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** The rows of the row groups whose middle lies in a slice, less the groups that statistics rule out. */
final class ParquetRows implements OpenFile.Rows {
    private final ParquetFile file;
    private final FileSlice slice;
    private final OpenFile.Selection selection;
    private final Iterator<RowGroup> groups;
    private final List<Integer> leaves = new ArrayList<>();
    private final List<LogicalTypes.Change> decodings = new ArrayList<>();
    private final List<ChunkReader> readers = new ArrayList<>();
    private long batchStart;
    private long next;
    private long groupEnd;

    ParquetRows(ParquetFile file, FileSlice slice, List<Integer> columns, OpenFile.Selection selection) {
        this.file = file;
        this.slice = slice;
        this.selection = selection;
        groups = file.groups().iterator();
        for (int column : columns) {
            int leaf = file.tree().columns().get(column).leaf();
            leaves.add(leaf);
            decodings.add(LogicalTypes.decoding(file.tree().leaves().get(leaf), file::times));
        }
    }

    @Override
    public @Nullable Batch next() throws IOException {
        while (next == groupEnd) {
            if (!groups.hasNext()) {
                return null;
            }
            start(groups.next());
        }
        int rows = (int) Math.min(Batch.ROWS, groupEnd - next);
        for (ChunkReader reader : readers) {
            rows = Math.min(rows, reader.available());
        }
        List<Column> columns = new ArrayList<>(readers.size());
        for (int i = 0; i < readers.size(); i++) {
            columns.add(decodings.get(i).apply(readers.get(i).read(rows), rows));
        }
        batchStart = next;
        next += rows;
        return new Batch(columns, rows);
    }

    private void start(RowGroup group) throws IOException {
        if (group.getNum_rows() < 0) {
            throw new IOException("a row group has fewer than no rows");
        }
        groupEnd += group.getNum_rows();
        long anchor = file.anchor(group);
        if (anchor < slice.start() || anchor >= slice.end() || !selection.mayMatch(column -> range(group, column))) {
            next = groupEnd;
            return;
        }
        readers.clear();
        for (int leaf : leaves) {
            if (ParquetFile.chunk(group, leaf).getNum_values() != group.getNum_rows()) {
                throw new IOException(ChunkReader.WRONG_ROWS);
            }
            readers.add(file.read(group, leaf, leaves.size()));
        }
    }

    @Override
    public String place(int row) {
        return "row " + (batchStart + row + 1);
    }

    private ColumnRange range(RowGroup group, int column) {
        int position = file.tree().columns().get(column).leaf();
        Leaf leaf = file.tree().leaves().get(position);
        ColumnMetaData chunk = ParquetFile.chunk(group, position);
        Statistics statistics = chunk.getStatistics();
        if (statistics == null) {
            return ColumnRange.UNKNOWN;
        }
        if (statistics.isSetNull_count() && statistics.getNull_count() == chunk.getNum_values()) {
            return ColumnRange.ONLY_NULLS;
        }
        boolean nulls = !statistics.isSetNull_count() || statistics.getNull_count() != 0;
        // The older pair of fields was sorted as signed, which is wrong for anything held in bytes.
        boolean current = statistics.isSetMin_value() && statistics.isSetMax_value();
        boolean older = statistics.isSetMin()
                && statistics.isSetMax()
                && !leaf.stored().name().endsWith("BYTE_ARRAY");
        if (leaf.order() == Leaf.Order.NONE || !(current || older)) {
            return ColumnRange.unbounded(nulls);
        }
        Object min = bound(leaf, current ? statistics.getMin_value() : statistics.getMin());
        Object max = bound(leaf, current ? statistics.getMax_value() : statistics.getMax());
        if (min instanceof LocalDateTime first
                && max instanceof LocalDateTime last
                && !(LogicalTypes.counted(leaf, file.times()).zone() instanceof ZoneOffset)) {
            // When clocks go back, a later instant has an earlier time.
            return new ColumnRange(first.minusDays(1), last.plusDays(1), nulls, true);
        }
        return new ColumnRange(min, max, nulls, true);
    }

    private @Nullable Object bound(Leaf leaf, byte[] stored) {
        if (leaf.physical() == Leaf.Physical.BYTES) {
            return stored;
        }
        if (stored.length != leaf.width()) {
            return null;
        }
        Column value =
                new PlainDecoder(leaf, Arrays.copyOf(stored, stored.length + Long.BYTES), 0, stored.length).read(1);
        return Values.get(
                LogicalTypes.of(leaf), LogicalTypes.decoding(leaf, file::times).apply(value, 1), 0);
    }
}
