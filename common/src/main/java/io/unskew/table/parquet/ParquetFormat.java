package io.unskew.table.parquet;

import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.table.DataFile;
import io.unskew.table.Storage;
import io.unskew.table.columnar.ColumnarFormat;
import io.unskew.table.columnar.OpenFile;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Parquet, written as Hive writes it, with snappy by default. */
public final class ParquetFormat extends ColumnarFormat {
    static final String NAME = "Parquet";

    public ParquetFormat() {
        super(NAME);
    }

    @Override
    protected OpenFile open(Configuration conf, DataFile file) throws IOException {
        return ParquetFile.open(conf, file);
    }

    @Override
    public String extension(Storage storage) {
        PageCodecs.named(compression(storage));
        return ".parquet";
    }

    @Override
    public Sink write(Configuration conf, FSDataOutputStream out, Schema columns, Storage storage, long memory)
            throws IOException {
        return new ParquetSink(out, columns, PageCodecs.named(compression(storage)), memory);
    }
}
