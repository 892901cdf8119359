package io.unskew.table.orc;

import io.unskew.table.Concatenation;
import io.unskew.table.DataFile;
import io.unskew.table.columnar.Reading;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;

/**
 * Joins ORC files. A large stripe is copied byte for byte if the joined file's footer describes it truly. Other stripes
 * pass through the library's vectors, nested columns included, and are packed into large ones.
 */
public final class OrcConcatenation implements Concatenation<OrcConcatenation.Opened> {
    /** From this size on, a stripe reads about as fast as a larger one. */
    private static final long COPY_FROM = 1 << 20;

    /** An opened file. */
    public static final class Opened implements Piece {
        private final OrcInput input;

        private Opened(OrcInput input) {
            this.input = input;
        }

        /** Zones are no part of it, since each stripe records its own. */
        @Override
        public String layout() {
            return read(() -> {
                Reader reader = input.reader();
                Stream<String> metadata = reader.getMetadataKeys().stream()
                        .sorted()
                        .map(key -> key + "=" + StandardCharsets.ISO_8859_1.decode(reader.getMetadataValue(key)));
                // Attributes, such as Spark's own names for types, are not in the schema's text.
                String described = input.rowType() + " " + OrcTypes.attributes(input.rowType()) + " "
                        + reader.getCompressionKind() + " " + reader.writerUsedProlepticGregorian();
                return Stream.concat(Stream.of(described), metadata).collect(Collectors.joining("\0"));
            });
        }

        @Override
        public String extension() {
            return ".orc";
        }

        private <T> T read(Reading.Step<T> step) {
            return Reading.guard(OrcFormat.NAME, input.file(), step);
        }

        @Override
        public void close() throws IOException {
            input.close();
        }
    }

    @Override
    public Opened open(Configuration conf, DataFile file) {
        return new Opened(Reading.guard(OrcFormat.NAME, file, () -> new OrcInput(conf, file, false)));
    }

    @Override
    public Joiner<Opened> join(Configuration conf, Opened first, FSDataOutputStream out, long memory, Runnable progress)
            throws IOException {
        Reader model = first.input.reader();
        OrcFile.WriterOptions options = OrcOutput.options(
                        conf, first.read(first.input::rowType), model.getCompressionKind(), memory)
                .setProlepticGregorian(model.writerUsedProlepticGregorian());
        WriterImpl writer = OrcOutput.open(out, options);
        for (String key : model.getMetadataKeys()) {
            writer.addUserMetadata(key, model.getMetadataValue(key));
        }
        List<Integer> columns = IntStream.range(
                        0, model.getSchema().getChildren().size())
                .boxed()
                .toList();
        return new Joiner<>() {
            @Override
            public long append(Opened piece) throws IOException {
                Reader reader = piece.input.reader();
                boolean sameWriter = reader.getWriterVersion() == OrcFile.CURRENT_WRITER
                        && reader.getFileVersion() == options.getVersion()
                        && reader.getRowIndexStride() == options.getRowIndexStride();
                for (StripeInformation stripe : reader.getStripes()) {
                    Optional<StripeStatistics> statistics = sameWriter && stripe.getLength() >= COPY_FROM
                            ? piece.read(() -> piece.input.statistics(stripe))
                            : Optional.empty();
                    if (statistics.isPresent()) {
                        byte[] bytes = piece.read(() -> piece.input.bytes(stripe));
                        writer.increaseCompressionSize(reader.getCompressionSize());
                        writer.appendStripe(bytes, 0, bytes.length, stripe, new StripeStatistics[] {statistics.get()});
                        progress.run();
                    } else {
                        rebuild(piece, stripe);
                    }
                }
                return reader.getNumberOfRows();
            }

            private void rebuild(Opened piece, StripeInformation stripe) throws IOException {
                VectorizedRowBatch batch = piece.read(() -> piece.input.newBatch(columns));
                StripeRows rows = piece.read(() -> piece.input.read(stripe, piece.input.include(columns)));
                while (piece.read(() -> rows.next(batch))) {
                    OrcOutput.write(writer, batch);
                    progress.run();
                }
            }

            @Override
            public void finish() throws IOException {
                writer.close();
            }
        };
    }

    @Override
    public long rows(Configuration conf, DataFile file) throws IOException {
        try (Opened joined = open(conf, file)) {
            return joined.input.reader().getStripes().stream()
                    .mapToLong(StripeInformation::getNumberOfRows)
                    .sum();
        }
    }
}
