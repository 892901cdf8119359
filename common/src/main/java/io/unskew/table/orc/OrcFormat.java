package io.unskew.table.orc;

import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.UsageException;
import io.unskew.table.DataFile;
import io.unskew.table.Storage;
import io.unskew.table.columnar.ColumnarFormat;
import io.unskew.table.columnar.OpenFile;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.orc.CompressionKind;

/** ORC, with snappy by default. */
public final class OrcFormat extends ColumnarFormat {
    static final String NAME = "ORC";

    public OrcFormat() {
        super(NAME);
    }

    @Override
    protected OpenFile open(Configuration conf, DataFile file) throws IOException {
        return new OrcInput(conf, file, true);
    }

    @Override
    public String extension(Storage storage) {
        codec(storage);
        return ".orc";
    }

    @Override
    public Sink write(Configuration conf, FSDataOutputStream out, Schema columns, Storage storage, long memory)
            throws IOException {
        return new OrcSink(conf, out, columns, codec(storage), memory);
    }

    private static CompressionKind codec(Storage storage) {
        String name = compression(storage);
        return switch (name) {
            case "none" -> CompressionKind.NONE;
            case "snappy" -> CompressionKind.SNAPPY;
            case "zlib", "gzip", "deflate" -> CompressionKind.ZLIB;
            case "zstd" -> CompressionKind.ZSTD;
            case "lz4" -> CompressionKind.LZ4;
            default ->
                throw new UsageException(
                        "ORC has no compression '%s'. Use snappy, zstd, zlib, lz4 or none.".formatted(name));
        };
    }
}
