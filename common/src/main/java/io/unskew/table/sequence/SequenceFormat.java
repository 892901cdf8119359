package io.unskew.table.sequence;

import io.unskew.data.Batch;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.UnskewException;
import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.Format;
import io.unskew.table.Storage;
import io.unskew.table.TableScan;
import io.unskew.table.text.Dialect;
import io.unskew.table.text.FieldScanner;
import io.unskew.table.text.Inference;
import io.unskew.table.text.RowDecoder;
import io.unskew.table.text.TextFile;
import io.unskew.table.text.TextLayout;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Hive's {@code STORED AS SEQUENCEFILE}: each value is a row of delimited text. It is read, and never written. */
public final class SequenceFormat implements Format {
    @Override
    public Inspection inspect(Configuration conf, List<DataFile> files) throws IOException {
        return Inference.inspectUnnamed(conf, files, file -> layout(conf, file).fieldCount());
    }

    @Override
    public Splitting splitting(DataFile file) {
        return Splitting.COARSE;
    }

    @Override
    public OptionalLong estimateRows(Configuration conf, DataFile file) throws IOException {
        try (Container container = Container.open(conf, file.whole())) {
            Records records = new Records(container, file.storage());
            FieldScanner scanner =
                    new FieldScanner(Dialect.of(file.storage(), Dialect.HIVE_DELIMITER, 0), true, records);
            long rows = 0;
            while (container.position() < TextFile.ESTIMATE_BYTES && records.scanNext(scanner, Batch.ROWS)) {
                rows += scanner.rows();
            }
            return OptionalLong.of(container.scale(rows + records.leftInBlock()));
        }
    }

    @Override
    public void read(Configuration conf, FileSlice slice, TableScan scan, BadRows badRows, Sink sink)
            throws IOException {
        TextLayout layout = layout(conf, slice.file());
        RowDecoder decoder = layout.decoder(scan, slice.file(), badRows);
        try (Container container = Container.open(conf, slice)) {
            Records records = new Records(container, slice.file().storage());
            FieldScanner scanner =
                    new FieldScanner(layout.dialect(slice.file().storage(), scan.table()), true, records);
            while (sink.wantsMore() && records.scanNext(scanner, Batch.ROWS)) {
                decoder.decode(scanner, 0, scanner.rows(), sink);
            }
        }
    }

    @Override
    public String extension(Storage storage) {
        return "";
    }

    @Override
    public Sink write(Configuration conf, FSDataOutputStream out, Schema columns, Storage storage, long memory) {
        throw new UnskewException(
                "SequenceFiles can be read but not written. Use --format text, csv, avro, parquet or orc");
    }

    private static TextLayout layout(Configuration conf, DataFile file) throws IOException {
        return TextLayout.of(file.storage(), (delimiter, dialect) -> {
            try (Container container = Container.open(conf, file.whole())) {
                Records records = new Records(container, file.storage());
                FieldScanner scanner = new FieldScanner(dialect, true, records);
                records.scanNext(scanner, 1);
                return TextLayout.at(delimiter, dialect, List.of(), scanner, 0);
            }
        });
    }
}
