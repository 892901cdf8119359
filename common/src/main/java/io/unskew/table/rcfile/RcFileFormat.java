package io.unskew.table.rcfile;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.Format;
import io.unskew.table.Signatures;
import io.unskew.table.Storage;
import io.unskew.table.StorageOptions;
import io.unskew.table.TableScan;
import io.unskew.table.sequence.Container;
import io.unskew.table.text.Cells;
import io.unskew.table.text.Dialect;
import io.unskew.table.text.FieldRows;
import io.unskew.table.text.Inference;
import io.unskew.table.text.RowDecoder;
import io.unskew.table.text.Transcoder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Hive's {@code STORED AS RCFILE}. It is read, and never written. */
public final class RcFileFormat implements Format {
    private static final String BINARY = "binary";

    /** The fields of a row group, as text. */
    private record Rows(RowGroup group, Schema columns, Storage storage, boolean binary) implements FieldRows {
        @Override
        public int fieldCount(int row) {
            return group.columns();
        }

        @Override
        public BytesColumn column(int field, int from, int to) {
            if (field >= group.columns()) {
                return (BytesColumn) Column.allNull(Type.STRING, to - from);
            }
            BytesColumn cells = group.cells(field, from, to);
            return binary
                    ? BinaryCells.spell(
                            columns.type(field),
                            cells,
                            to - from,
                            ZoneId.of(storage.option(Storage.TIME_ZONE).orElse("Z")))
                    : Cells.decode(Dialect.of(storage, Dialect.HIVE_DELIMITER, 0), toUtf8(cells, to - from), to - from);
        }

        @Override
        public String place(int row) {
            return group.place(row);
        }

        @Override
        public byte[] raw(int row) {
            return group.raw(row);
        }

        private BytesColumn toUtf8(BytesColumn cells, int rows) {
            if (storage.option(Storage.CHARSET).isEmpty()) {
                return cells;
            }
            UnaryOperator<byte[]> toUtf8 = Transcoder.toUtf8(storage);
            ColumnBuilder text = new ColumnBuilder(Type.STRING, rows + 1);
            IntStream.range(0, rows).forEach(row -> text.addBytes(toUtf8.apply(cells.bytesAt(row))));
            // The word that Cells needs to spare.
            text.addBytes(new byte[Long.BYTES]);
            return (BytesColumn) text.build();
        }
    }

    @Override
    public Inspection inspect(Configuration conf, List<DataFile> files) throws IOException {
        return Inference.inspectUnnamed(conf, files, file -> {
            try (Container container = Container.open(conf, file.whole())) {
                if (isBinary(conf, file)) {
                    throw new UnskewException(
                            "%s is an RCFile of binary values, which does not record their types. Declare them with --schema or --ddl"
                                    .formatted(container.name()));
                }
                return RowGroup.columns(container);
            }
        });
    }

    @Override
    public Splitting splitting(DataFile file) {
        return Splitting.COARSE;
    }

    @Override
    public OptionalLong estimateRows(Configuration conf, DataFile file) throws IOException {
        try (Container container = Container.open(conf, file.whole())) {
            RowGroup first = RowGroup.next(container);
            return OptionalLong.of(first == null ? 0 : container.scale(first.rows()));
        }
    }

    @Override
    public void read(Configuration conf, FileSlice slice, TableScan scan, BadRows badRows, Sink sink)
            throws IOException {
        DataFile file = slice.file();
        boolean binary = isBinary(conf, file);
        try (Container container = Container.open(conf, slice)) {
            RowDecoder.requireInferred(scan.table(), file, RowGroup.columns(container));
            RowDecoder decoder = RowDecoder.positional(scan, RowGroup.columns(container), badRows);
            for (RowGroup group; sink.wantsMore() && (group = RowGroup.next(container)) != null; ) {
                decoder.decode(new Rows(group, scan.table().columns(), file.storage(), binary), 0, group.rows(), sink);
            }
        }
    }

    @Override
    public String extension(Storage storage) {
        return "";
    }

    @Override
    public Sink write(Configuration conf, FSDataOutputStream out, Schema columns, Storage storage, long memory) {
        throw new UnskewException("RCFiles can be read but not written. Use --format text, csv, avro, parquet or orc");
    }

    /** A file does not record its SerDe. Where no table says, bytes that text would not have mean the binary one. */
    private static boolean isBinary(Configuration conf, DataFile file) throws IOException {
        Optional<String> serde = file.storage().option(StorageOptions.SERDE);
        if (serde.isPresent() || file.storage().option(Storage.CHARSET).isPresent()) {
            return serde.orElse("").equals(BINARY);
        }
        try (Container container = Container.open(conf, file.whole())) {
            RowGroup first = RowGroup.next(container);
            for (int column = 0; first != null && column < first.columns(); column++) {
                int rows = Math.min(first.rows(), Batch.ROWS);
                BytesColumn cells = first.cells(column, 0, rows);
                if (IntStream.range(0, rows).anyMatch(row -> !isText(cells.bytesAt(row)))) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Hive's delimiters occur inside nested values, but alone such a byte is a small number. */
    private static boolean isText(byte[] cell) {
        return !(cell.length == 1 && cell[0] < ' ')
                && !Signatures.hasControlByte(cell, 0, cell.length)
                && Arrays.equals(new String(cell, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8), cell);
    }
}
