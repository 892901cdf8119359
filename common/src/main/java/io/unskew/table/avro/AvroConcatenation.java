package io.unskew.table.avro;

import io.unskew.table.Concatenation;
import io.unskew.table.DataFile;
import io.unskew.table.columnar.Reading;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;

/** Joins Avro files by copying their blocks, still compressed, under the first file's header. */
public final class AvroConcatenation implements Concatenation<AvroConcatenation.Opened> {
    private static final int COPY_BYTES = 1 << 16;

    /** An opened file, read from block to block. */
    public static final class Opened implements Piece {
        private final DataFile file;
        private final FSDataInputStream stream;
        private final BinaryDecoder in;
        private final Map<String, ByteBuffer> metadata = new TreeMap<>();
        private final byte[] marker = new byte[DataFileConstants.SYNC_SIZE];

        private Opened(DataFile file, FSDataInputStream stream) throws IOException {
            this.file = file;
            this.stream = stream;
            in = DecoderFactory.get().binaryDecoder(new AvroFile.Input(stream, file.length()), null);
            byte[] magic = new byte[DataFileConstants.MAGIC.length];
            in.readFixed(magic);
            if (!Arrays.equals(magic, DataFileConstants.MAGIC)) {
                throw new IOException("it does not start with a header");
            }
            metadata.put(
                    DataFileConstants.CODEC,
                    ByteBuffer.wrap(DataFileConstants.NULL_CODEC.getBytes(StandardCharsets.UTF_8)));
            for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
                metadata.put(in.readString(), in.readBytes(null));
            }
            in.readFixed(marker);
        }

        @Override
        public String layout() {
            return metadata.entrySet().stream()
                    .map(pair -> pair.getKey() + "="
                            + StandardCharsets.ISO_8859_1.decode(pair.getValue().duplicate()))
                    .collect(Collectors.joining("\0"));
        }

        @Override
        public String extension() {
            return ".avro";
        }

        /** Copies every block, each ending with another marker, and returns their records' count. */
        private long copyBlocks(BinaryEncoder out, byte[] newMarker, byte[] buffer, Runnable progress)
                throws IOException {
            long rows = 0;
            while (!read(in::isEnd)) {
                long count = read(in::readLong);
                long length = read(in::readLong);
                out.writeLong(count);
                out.writeLong(length);
                for (long left = length; left > 0; left -= buffer.length) {
                    int part = (int) Math.min(left, buffer.length);
                    out.writeFixed(fill(buffer, part), 0, part);
                    progress.run();
                }
                if (count < 0
                        || length < 0
                        || !Arrays.equals(fill(buffer, marker.length), 0, marker.length, marker, 0, marker.length)) {
                    throw Reading.damaged(
                            AvroFormat.NAME, file, new IOException("a block does not end with the marker"));
                }
                out.writeFixed(newMarker);
                rows += count;
            }
            return rows;
        }

        private byte[] fill(byte[] buffer, int length) {
            return read(() -> {
                in.readFixed(buffer, 0, length);
                return buffer;
            });
        }

        private <T> T read(Reading.Step<T> step) {
            return Reading.guard(AvroFormat.NAME, file, step);
        }

        @Override
        public void close() throws IOException {
            stream.close();
        }
    }

    @Override
    public Opened open(Configuration conf, DataFile file) {
        return Reading.guard(AvroFormat.NAME, file, () -> Reading.open(conf, file, in -> new Opened(file, in)));
    }

    @Override
    public Joiner<Opened> join(Configuration conf, Opened first, FSDataOutputStream out, long memory, Runnable progress)
            throws IOException {
        BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(out, null);
        encoder.writeFixed(DataFileConstants.MAGIC);
        encoder.writeMapStart();
        encoder.setItemCount(first.metadata.size());
        for (Map.Entry<String, ByteBuffer> pair : first.metadata.entrySet()) {
            encoder.startItem();
            encoder.writeString(pair.getKey());
            encoder.writeBytes(pair.getValue());
        }
        encoder.writeMapEnd();
        encoder.writeFixed(first.marker);
        byte[] buffer = new byte[COPY_BYTES];
        return new Joiner<>() {
            @Override
            public long append(Opened piece) throws IOException {
                return piece.copyBlocks(encoder, first.marker, buffer, progress);
            }

            @Override
            public void finish() throws IOException {
                try (out) {
                    encoder.flush();
                }
            }
        };
    }

    @Override
    public long rows(Configuration conf, DataFile file) throws IOException {
        try (Opened joined = open(conf, file)) {
            BinaryEncoder nowhere = EncoderFactory.get().directBinaryEncoder(OutputStream.nullOutputStream(), null);
            return joined.copyBlocks(nowhere, joined.marker, new byte[COPY_BYTES], () -> {});
        }
    }
}
