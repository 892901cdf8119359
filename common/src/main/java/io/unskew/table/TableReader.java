package io.unskew.table;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.Sink;
import io.unskew.data.Values;
import io.unskew.expr.Expr;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;

/** Reads slices of a table's files, whatever their formats, and adds the partition columns. One thread uses it. */
public final class TableReader implements Closeable {
    private final Configuration conf;
    private final TableScan scan;
    private final TableScan dataScan;
    private final BadRows badRows;
    private final Map<FormatKind, Format> formats = new EnumMap<>(FormatKind.class);

    public TableReader(Configuration conf, TableScan scan, BadRows badRows) {
        this.conf = conf;
        this.scan = scan;
        this.badRows = badRows;
        int dataColumns = scan.table().columns().size();
        dataScan = new TableScan(
                scan.table(),
                scan.columns().stream().filter(column -> column < dataColumns).toList(),
                Expr.and(scan.filter().conjuncts().stream()
                        .filter(term -> term.inputs().length() <= dataColumns)
                        .toList()));
    }

    /** Passes on the slice's rows until the sink wants no more, and does not finish the sink. */
    public void read(FileSlice slice, Sink sink) throws IOException {
        if (slice.length() == 0 || !sink.wantsMore()) {
            return;
        }
        DataFile file = slice.file();
        boolean partitioned = dataScan.columns().size() < scan.columns().size();
        try {
            formats.computeIfAbsent(file.storage().format(), Formats::of)
                    .read(conf, slice, dataScan, badRows, partitioned ? addingPartition(file, sink) : sink);
        } catch (IOException e) {
            throw FileSystems.unreadable(file.path(), e);
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(formats.values().toArray(Closeable[]::new));
    }

    private Sink addingPartition(DataFile file, Sink sink) {
        Table table = scan.table();
        return Sink.mapping(
                batch -> {
                    List<Column> columns = new ArrayList<>();
                    int read = 0;
                    for (int column : scan.columns()) {
                        int key = column - table.columns().size();
                        columns.add(
                                key < 0
                                        ? batch.column(read++)
                                        : Values.repeat(
                                                table.partitionColumns().type(key),
                                                PartitionNames.typed(
                                                        table,
                                                        key,
                                                        file.partition().get(key)),
                                                batch.rows()));
                    }
                    return new Batch(columns, batch.rows());
                },
                sink);
    }
}
