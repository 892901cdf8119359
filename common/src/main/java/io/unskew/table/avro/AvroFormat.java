package io.unskew.table.avro;

import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.UsageException;
import io.unskew.table.DataFile;
import io.unskew.table.Storage;
import io.unskew.table.columnar.ColumnarFormat;
import io.unskew.table.columnar.OpenFile;
import java.io.IOException;
import org.apache.avro.file.CodecFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Avro, written as Hive writes it, with snappy by default. */
public final class AvroFormat extends ColumnarFormat {
    /** The {@code --write} option for the unit of timestamps: {@code millis}, {@code micros} or {@code nanos}. */
    public static final String TIMESTAMPS = "timestamps";

    static final String NAME = "Avro";

    public AvroFormat() {
        super(NAME);
    }

    @Override
    protected OpenFile open(Configuration conf, DataFile file) throws IOException {
        return AvroFile.open(conf, file);
    }

    @Override
    public String extension(Storage storage) {
        codec(storage);
        return ".avro";
    }

    @Override
    public Sink write(Configuration conf, FSDataOutputStream out, Schema columns, Storage storage, long memory)
            throws IOException {
        return new AvroSink(
                out,
                columns,
                CodecFactory.fromString(codec(storage)),
                storage.option(TIMESTAMPS).orElse("millis"));
    }

    private static String codec(Storage storage) {
        String name = compression(storage);
        return switch (name) {
            case "none" -> "null";
            case "snappy", "bzip2" -> name;
            case "deflate", "gzip", "zlib" -> "deflate";
            case "zstd", "zstandard" -> "zstandard";
            default ->
                throw new UsageException(
                        "Avro has no compression '%s'. Use snappy, zstd, deflate, bzip2 or none.".formatted(name));
        };
    }
}
