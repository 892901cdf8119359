package io.unskew.table;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.LongColumn;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import io.unskew.data.Values;
import io.unskew.data.WideColumn;
import io.unskew.expr.Evaluator;
import io.unskew.expr.Expr;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Writes a task's rows as files in a staging folder, one file at a time and none empty. A new file starts whenever the
 * rows' folder changes, so rows should arrive clustered by {@link #clusterKeys}.
 */
public final class TableWriter implements Sink {
    private record OpenFile(Path path, String folder, FSDataOutputStream stream, Sink sink) {}

    private final Configuration conf;
    private final Destination.Folder target;
    private final Table table;
    private final Format format;
    private final Path staging;
    private final String fileStem;
    private final long memory;
    private final List<Expr> keys;
    private final List<Evaluator> keyEvaluators;
    private final List<WrittenFile> files = new ArrayList<>();
    private @Nullable OpenFile open;
    private long rows;

    public TableWriter(Configuration conf, Destination.Folder target, Path staging, String fileStem, long memory) {
        this.conf = conf;
        this.target = target;
        this.staging = staging;
        this.fileStem = fileStem;
        this.memory = memory;
        table = target.table();
        format = Formats.of(table.storage().format());
        keys = clusterKeys(target);
        keyEvaluators = keys.stream().map(key -> Evaluator.of(key, 0)).toList();
    }

    /** Returns what decides a written row's folder: the partition columns that are not fixed, then its list bucket. */
    public static List<Expr> clusterKeys(Destination.Folder target) {
        Table table = target.table();
        List<Expr> keys = new ArrayList<>();
        for (int key = target.fixed().size(); key < table.partitionColumns().size(); key++) {
            keys.add(new Expr.ColumnRef(
                    table.columns().size() + keys.size(),
                    table.partitionColumns().type(key)));
        }
        ListBuckets.of(table).ifPresent(buckets -> keys.add(buckets.index()));
        return keys;
    }

    @Override
    public void accept(Batch batch) {
        List<Column> keyColumns =
                keyEvaluators.stream().map(key -> key.evaluate(batch)).toList();
        Batch data = batch.columns(0, table.columns().size());
        int from = 0;
        while (from < batch.rows()) {
            int to = batch.rows();
            for (Column column : keyColumns) {
                to = endOfRun(column, from, to);
            }
            fileFor(folder(keyColumns, from)).sink().accept(data.slice(from, to));
            rows += to - from;
            from = to;
        }
    }

    @Override
    public void finish() {
        if (open != null) {
            open.sink().finish();
            files.add(new WrittenFile(
                    open.path(), open.folder(), rows, open.stream().getPos()));
            open = null;
            rows = 0;
        }
    }

    /** The files in the order written; complete after {@link #finish}. */
    public List<WrittenFile> files() {
        return List.copyOf(files);
    }

    private OpenFile fileFor(String folder) {
        if (open == null || !open.folder().equals(folder)) {
            finish();
            String count = Long.toString(10_000_000L + files.size()).substring(1);
            Path path = FileSystems.child(staging, fileStem + "-" + count + format.extension(table.storage()));
            try {
                FSDataOutputStream stream = FileSystems.of(conf, path).create(path);
                open = new OpenFile(
                        path, folder, stream, format.write(conf, stream, table.columns(), table.storage(), memory));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return open;
    }

    private String folder(List<Column> keyColumns, int row) {
        List<@Nullable String> values = new ArrayList<>(target.fixed());
        int dynamic = table.partitionColumns().size() - values.size();
        for (int key = 0; key < dynamic; key++) {
            values.add(partitionValue(keys.get(key).type(), keyColumns.get(key), row));
        }
        String partition = PartitionNames.folder(table.partitionColumns().names(), values);
        if (keyColumns.size() == dynamic) {
            return partition;
        }
        int index = (int) ((LongColumn) keyColumns.getLast()).values()[row];
        String bucket = ListBuckets.folder(Objects.requireNonNull(table.skew()), index);
        return partition.isEmpty() ? bucket : partition + "/" + bucket;
    }

    private @Nullable String partitionValue(Type type, Column column, int row) {
        Object value = Values.get(type, column, row);
        if (value instanceof String text
                && !Arrays.equals(text.getBytes(StandardCharsets.UTF_8), ((BytesColumn) column).bytesAt(row))) {
            throw new UnskewException(
                    "'%s' cannot name a partition of %s, as it is not UTF-8. Give its table's encoding with --read ALIAS.charset"
                            .formatted(text, table.name()));
        }
        return value == null ? null : ValueText.print(type, value);
    }

    private static int endOfRun(Column column, int from, int limit) {
        int row = from + 1;
        while (row < limit && same(column, from, row)) {
            row++;
        }
        return row;
    }

    private static boolean same(Column column, int a, int b) {
        if (column.isNull(a) || column.isNull(b)) {
            return column.isNull(a) == column.isNull(b);
        }
        return switch (column) {
            case LongColumn longs -> longs.values()[a] == longs.values()[b];
            case WideColumn wides -> wides.high()[a] == wides.high()[b] && wides.low()[a] == wides.low()[b];
            case BytesColumn bytes ->
                Arrays.equals(
                        bytes.data(),
                        bytes.starts()[a],
                        bytes.ends()[a],
                        bytes.data(),
                        bytes.starts()[b],
                        bytes.ends()[b]);
        };
    }
}
