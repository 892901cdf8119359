package io.unskew.run;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Field;
import io.unskew.data.RowCodec;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.expr.Projection;
import io.unskew.expr.SortKey;
import io.unskew.order.SortKeyEncoder;
import io.unskew.plan.Dataset;
import io.unskew.plan.Pipeline;
import io.unskew.shuffle.Sample;
import io.unskew.stage.Host;
import io.unskew.stage.HostedTask;
import io.unskew.stage.Step;
import io.unskew.stage.Steps;
import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.Format;
import io.unskew.table.FormatKind;
import io.unskew.table.Formats;
import io.unskew.table.Splits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Samples pipelines from the client. Files that can be cut anywhere are read in many small pieces. Others are judged by
 * their first rows, unless those look sorted or the reducers are many; then, as when the client would have to read too
 * much, a map-only job takes the sample.
 */
final class Sampler {
    private static final int PIECES_PER_REDUCER = 64;
    private static final int FEWEST_PIECES = 96;
    private static final int MOST_PIECES = 40_000;
    private static final long SMALLEST_TEXT_PIECE = 2 << 10;
    /** Other formats keep their rows in blocks of about this size. */
    private static final long SMALLEST_BLOCK_PIECE = 64 << 10;

    private static final long READ_WHOLE = 2 << 20;
    private static final long MOST_IN_THE_CLIENT = 512 << 20;
    /** An input this small needs one task, whatever it holds. */
    private static final long TINY = 64 << 10;

    private static final int HEADS = 8;
    private static final int MOST_REDUCERS_BY_HEADS = 16;

    /** Runs a pipeline in a map-only job, and returns what it wrote. */
    interface Jobs {
        Dataset run(Pipeline pipeline, Schema result) throws IOException;
    }

    private final Host host;
    private final BadRows badRows;
    private final Jobs jobs;

    Sampler(Host host, BadRows.Policy policy, Jobs jobs) {
        this.host = host;
        this.jobs = jobs;
        badRows = (problem, _) -> {
            if (policy == BadRows.Policy.FAIL) {
                throw new UnskewException(problem);
            }
            return policy == BadRows.Policy.NULL;
        };
    }

    Sample size(Pipeline pipeline) throws IOException {
        Dataset data = pipeline.data();
        if (isImagined(pipeline) || (pipeline.steps().isEmpty() && data.size() != null)) {
            return guess(data);
        }
        if (data.fileBytes() <= TINY
                && pipeline.steps().stream().allMatch(step -> step.broadcasts().isEmpty())) {
            return guess(data);
        }
        long pieceBytes = 2 * smallestPiece(data);
        Sample sample = isFine(data)
                ? pieces(pipeline, List.of(), FEWEST_PIECES / 2, pieceBytes, 1)
                : heads(pipeline, List.of(), 2, Batch.ROWS);
        // Wide rows and rare filters leave a first look with nearly nothing.
        if (isFine(data) && sample.pieces().size() < 8 && data.fileBytes() > READ_WHOLE) {
            sample = pieces(pipeline, List.of(), FEWEST_PIECES, 32 * pieceBytes, 1);
        }
        return Sample.ofSize(sample.rows(), sample.bytes());
    }

    Sample keys(Pipeline pipeline, List<Expr> keys, double fraction, int reducers) throws IOException {
        Dataset data = pipeline.data();
        if (isImagined(pipeline)) {
            return guess(data);
        }
        double wantedBytes = fraction * data.fileBytes();
        if (isFine(data) && wantedBytes <= MOST_IN_THE_CLIENT) {
            long smallest = smallestPiece(data);
            int count = Math.clamp(
                    (long) reducers * PIECES_PER_REDUCER / (smallest == SMALLEST_TEXT_PIECE ? 1 : 3),
                    FEWEST_PIECES,
                    MOST_PIECES);
            return pieces(pipeline, keys, count, Math.max(smallest, (long) (wantedBytes / count)), fraction);
        }
        if (data.fileBytes() <= READ_WHOLE) {
            return whole(pipeline, keys, fraction, 1);
        }
        if (!isFine(data) && reducers <= MOST_REDUCERS_BY_HEADS) {
            Sample heads = heads(pipeline, keys, HEADS, (long) (fraction * rows(data)));
            if (!looksSorted(heads, keys)) {
                return heads;
            }
        }
        Step thin =
                new Steps.Filter(Functions.call("<", Functions.call("rand"), new Expr.Literal(fraction, Type.DOUBLE)));
        List<Step> steps = Stream.of(List.of(thin), pipeline.steps(), List.<Step>of(new Steps.Project(keys)))
                .flatMap(List::stream)
                .toList();
        Schema schema = new Schema(
                keys.stream().map(key -> new Field("key", key.type())).toList());
        Sample thinned = whole(
                new Pipeline(jobs.run(new Pipeline(data, steps), schema), List.of()),
                Expr.columns(schema),
                1,
                1 / fraction);
        // The job wrote keys alone, which say nothing of a row's width.
        Sample size = size(pipeline);
        return new Sample(thinned.pieces(), thinned.rows(), thinned.rows() * size.bytes() / Math.max(1, size.rows()));
    }

    private static boolean isImagined(Pipeline pipeline) {
        return pipeline.data().imagined()
                || pipeline.steps().stream()
                        .flatMap(step -> step.broadcasts().stream())
                        .anyMatch(file -> file.length() == 0);
    }

    private static Sample guess(Dataset data) {
        return data.size() != null ? data.size() : Sample.ofSize(data.fileBytes() / 16.0, (double) data.fileBytes());
    }

    /** Small files can be sampled whole, one here and one there, whatever their format. */
    private static boolean isFine(Dataset data) {
        return data.files().stream()
                .allMatch(file -> Formats.of(file.storage().format()).splitting(file) == Format.Splitting.FINE);
    }

    private static long smallestPiece(Dataset data) {
        boolean lines = data.files().stream()
                .allMatch(file -> file.storage().format() == FormatKind.TEXT
                        || file.storage().format() == FormatKind.CSV);
        return lines ? SMALLEST_TEXT_PIECE : SMALLEST_BLOCK_PIECE;
    }

    private Sample pieces(Pipeline pipeline, List<Expr> keys, int count, long pieceBytes, double fraction)
            throws IOException {
        double share = (double) count * pieceBytes / Math.max(1, pipeline.data().fileBytes());
        if (share > 0.5 || (pipeline.data().fileBytes() <= READ_WHOLE && !keys.isEmpty())) {
            return whole(pipeline, keys, fraction, 1);
        }
        List<List<FileSlice>> places = SamplePlaces.staggered(pipeline.data().files(), count, pieceBytes);
        return weigh(
                read(pipeline, keys, places, Long.MAX_VALUE, Math.min(1, 1.5 * fraction / share)), 1 / share, true);
    }

    private Sample whole(Pipeline pipeline, List<Expr> keys, double fraction, double scale) throws IOException {
        List<List<FileSlice>> places = pipeline.data().files().isEmpty()
                ? List.of(List.of())
                : Splits.plan(pipeline.data().files(), READ_WHOLE);
        return weigh(read(pipeline, keys, places, Long.MAX_VALUE, fraction), scale, false);
    }

    private Sample heads(Pipeline pipeline, List<Expr> keys, int count, long rows) throws IOException {
        List<List<FileSlice>> places = SamplePlaces.heads(pipeline.data().files(), count);
        List<PieceReader.Piece> pieces =
                read(pipeline, keys, places, Math.max(1, rows / Math.max(1, places.size())), 1);
        long read = pieces.stream().mapToLong(PieceReader.Piece::read).sum();
        return weigh(pieces, Math.max(1, rows(pipeline.data()) / Math.max(1, read)), false);
    }

    /** Judges by the largest file. */
    private double rows(Dataset data) throws IOException {
        DataFile file = Collections.max(data.files(), Comparator.comparingLong(DataFile::length));
        long rows = Formats.of(file.storage().format())
                .estimateRows(host.conf(), file)
                .orElse(file.length() / 16);
        return (double) rows * data.fileBytes() / Math.max(1, file.length());
    }

    private static Sample weigh(List<PieceReader.Piece> pieces, double scale, boolean neighbours) {
        List<Sample.Piece> weighed = pieces.stream()
                .filter(piece -> piece.keys().rows() > 0)
                .map(piece -> new Sample.Piece(
                        piece.keys(), scale * piece.rows() / piece.keys().rows(), neighbours))
                .toList();
        return new Sample(
                weighed,
                scale * pieces.stream().mapToLong(PieceReader.Piece::rows).sum(),
                scale * pieces.stream().mapToLong(PieceReader.Piece::bytes).sum());
    }

    /** In shuffled rows a key rises about as often as it falls. */
    private boolean looksSorted(Sample sample, List<Expr> keys) {
        if (keys.stream().allMatch(key -> key.inputs().isEmpty())) {
            return false;
        }
        List<Type> types = Projection.types(keys);
        List<SortKey> order = IntStream.range(0, types.size())
                .mapToObj(i -> SortKey.of(new Expr.ColumnRef(i, types.get(i)), false))
                .toList();
        SortKeyEncoder encoder = new SortKeyEncoder(order, new HostedTask(host, 0, 0, 1));
        long[] steps = new long[3];
        sample.pieces()
                .forEach(piece -> new RowCodec(types).unpack(piece.keys(), batch -> {
                    BytesColumn each = encoder.encode(batch);
                    for (int row = 1; row < batch.rows(); row++) {
                        steps[
                                1
                                        + Integer.signum(Arrays.compareUnsigned(
                                                each.data(),
                                                each.starts()[row - 1],
                                                each.ends()[row - 1],
                                                each.data(),
                                                each.starts()[row],
                                                each.ends()[row]))]++;
                    }
                }));
        return 4 * Math.min(steps[0], steps[2]) <= Math.max(steps[0], steps[2])
                || steps[1] > 20 * (steps[0] + steps[2]);
    }

    private List<PieceReader.Piece> read(
            Pipeline pipeline, List<Expr> keys, List<List<FileSlice>> places, long mostRows, double keptShare) {
        int threads = Math.clamp(places.size() / 2, 1, Runtime.getRuntime().availableProcessors());
        PieceReader.Piece[] pieces = new PieceReader.Piece[places.size()];
        IntStream.range(0, threads).parallel().forEach(thread -> {
            try (PieceReader reader = new PieceReader(
                    host, pipeline, keys, badRows, keptShare, host.memory() / 2 / Math.max(1, places.size()))) {
                for (int place = thread; place < pieces.length; place += threads) {
                    pieces[place] = reader.read(places.get(place), mostRows);
                }
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
        return List.of(pieces);
    }
}
