package io.unskew.profile;

import io.unskew.data.Batch;
import io.unskew.data.KeyEncoder;
import io.unskew.data.KeyIndex;
import io.unskew.data.RowCodec;
import io.unskew.data.Type;
import io.unskew.expr.Evaluator;
import io.unskew.expr.Expr;
import io.unskew.shuffle.Sample;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Counts the keys of a sample, and says how far each count can be trusted. A sample is mostly runs of neighbouring
 * rows, and in a sorted file a whole run says no more than one row. So a range comes from how much the runs disagree,
 * not from the number of rows.
 */
final class Tally {
    /** Ranges hold 999 times in 1,000, since the hottest of many keys are also the luckiest. */
    private static final double Z = 3.29;
    /** A key seen less often may be just the luckiest of many even ones. */
    private static final int FEWEST_SIGHTINGS = 50;

    private static final int FEWEST_PLACES = 3;
    /** With fewer runs, their disagreement cannot be measured. */
    private static final int ENOUGH_PLACES = 30;

    private final List<Sample.Piece> pieces;
    private final RowCodec codec;
    private final KeyEncoder encoder;
    private final KeyIndex index;
    /** For each piece, the number of each row's key. */
    private final List<int[]> numbers = new ArrayList<>();

    private final double[] rows;
    private final int[] sightings;
    private final int[] places;
    private final TableKeys.Basis basis;

    Tally(List<Type> types, Sample sample) {
        pieces = sample.pieces();
        codec = new RowCodec(types);
        encoder = new KeyEncoder(types);
        index = new KeyIndex(types, 0);
        for (Sample.Piece piece : pieces) {
            IntBuffer found = IntBuffer.allocate(piece.keys().rows());
            codec.unpack(piece.keys(), batch -> found.put(index.add(encoder.encode(batch)), 0, batch.rows()));
            numbers.add(found.array());
        }
        rows = new double[index.size()];
        sightings = new int[index.size()];
        places = new int[index.size()];
        int[] lastPiece = new int[index.size()];
        for (int piece = 0; piece < pieces.size(); piece++) {
            Sample.Piece each = pieces.get(piece);
            for (int key : numbers.get(piece)) {
                rows[key] += each.weight();
                sightings[key]++;
                places[key] += each.neighbours() && lastPiece[key] == piece + 1 ? 0 : 1;
                lastPiece[key] = piece + 1;
            }
        }
        long seen = numbers.stream().mapToLong(found -> found.length).sum();
        basis = new TableKeys.Basis(sample.rows() == seen, Math.round(sample.rows()), seen, (int)
                pieces.stream().filter(Sample.Piece::neighbours).count());
    }

    TableKeys.Basis basis() {
        return basis;
    }

    int keys() {
        return rows.length;
    }

    Batch value(int key) {
        return index.keys(new int[] {key});
    }

    /** Returns a key's number, or {@link KeyIndex#ABSENT}. */
    int find(Batch value) {
        return index.find(encoder.encode(value))[0];
    }

    /** Whether the sample tells this key's rows well. */
    boolean isClear(int key) {
        return basis.exact()
                || (key != KeyIndex.ABSENT && sightings[key] >= FEWEST_SIGHTINGS && places[key] >= FEWEST_PLACES);
    }

    /** The likeliest count of a key's rows, which costs far less than its range. */
    double count(int key) {
        return key == KeyIndex.ABSENT ? 0 : rows[key];
    }

    /** Like {@link #count}, but a key met once or twice by chance counts as the single row that it probably is. */
    double believed(int key) {
        return basis.exact() || (key != KeyIndex.ABSENT && places[key] >= FEWEST_PLACES) ? count(key) : 1;
    }

    /** Returns the keys that clearly repeat, hottest first. */
    IntStream hottest() {
        return IntStream.range(0, keys())
                .filter(key -> sightings[key] > 1 && isClear(key))
                .boxed()
                .sorted(Comparator.comparingDouble(key -> -rows[key]))
                .mapToInt(key -> key);
    }

    Estimate rows(int key) {
        if (basis.exact()) {
            return Estimate.exactly(count(key));
        }
        int[] hits = new int[pieces.size()];
        for (int piece = 0; piece < hits.length; piece++) {
            for (int found : numbers.get(piece)) {
                hits[piece] += found == key ? 1 : 0;
            }
        }
        return estimate(hits);
    }

    /** @param condition over the key's columns */
    Estimate rows(Expr condition) {
        if (condition instanceof Expr.Literal) {
            return Estimate.exactly(condition.equals(Expr.Literal.TRUE) ? (double) basis.rows() : 0);
        }
        Evaluator evaluator = Evaluator.of(condition, 0);
        int[] hits = new int[pieces.size()];
        for (int piece = 0; piece < hits.length; piece++) {
            int at = piece;
            codec.unpack(pieces.get(piece).keys(), batch -> hits[at] += evaluator.select(batch, new int[batch.rows()]));
        }
        return basis.exact() ? Estimate.exactly(Arrays.stream(hits).sum()) : estimate(hits);
    }

    /**
     * No sample can count distinct keys well. There are at least those seen, and at most one more for each row whose
     * key was missed; the keys seen once tell how many rows those are (Good and Turing). The value between is Chao's
     * estimate, which is right for even keys and too low for uneven ones.
     */
    Estimate distinct() {
        double seen = 0;
        double once = 0;
        double twice = 0;
        for (int from = 0; from < keys(); from += Batch.ROWS) {
            int[] some =
                    IntStream.range(from, Math.min(keys(), from + Batch.ROWS)).toArray();
            boolean[] nulls = index.keys(some).anyNull();
            for (int key : some) {
                if (nulls == null || !nulls[key - from]) {
                    seen++;
                    once += places[key] == 1 ? 1 : 0;
                    twice += places[key] == 2 ? 1 : 0;
                }
            }
        }
        if (basis.exact()) {
            return Estimate.exactly(seen);
        }
        double unseenPerSeen = (double) basis.rows() / basis.rowsSeen() - 1;
        double high = seen + unseenPerSeen * Math.min((double) basis.rowsSeen(), once + Z * Math.sqrt(once) + Z * Z);
        double likely = once == 0 ? seen : seen + once * once / (2 * twice + once / unseenPerSeen);
        return new Estimate(Math.min(likely, high), seen, high);
    }

    /** Wilson's interval, for as many independent rows as would vary as much as the runs do. */
    private Estimate estimate(int[] hits) {
        double share = sum(piece -> hits[piece] * pieces.get(piece).weight()) / sum(this::rowsOf);
        double independent = Math.pow(sum(this::rowsOf), 2)
                / sum(piece -> rowsOf(piece) * pieces.get(piece).weight());
        double hidden = 0;
        if (basis.places() > 0) {
            double variance =
                    sum(piece -> Math.pow(hits[piece] * pieces.get(piece).weight() - share * rowsOf(piece), 2))
                            / Math.pow(sum(this::rowsOf), 2);
            if (basis.places() < ENOUGH_PLACES) {
                independent = basis.places();
            } else if (variance > 0 && share < 1) {
                independent = Math.min(independent, share * (1 - share) / variance);
            }
            // One unbroken stretch of a key can lie between two places, each of which is anywhere in its own stretch.
            hidden = 2.0 / basis.places();
        }
        double spread = Z * Z / independent;
        double centre = (share + spread / 2) / (1 + spread);
        double margin = Math.sqrt(spread * share * (1 - share) + spread * spread / 4) / (1 + spread);
        double low = Math.min(centre - margin, 1 - hidden);
        boolean widespread = Arrays.stream(hits).filter(count -> count > 0).count() >= ENOUGH_PLACES;
        double high = Math.max(centre + margin, widespread ? 0 : hidden);
        double seen = Arrays.stream(hits).sum();
        return new Estimate(
                share * basis.rows(),
                seen == 0 ? 0 : Math.max(seen, low * basis.rows()),
                Math.min(1, high) * basis.rows());
    }

    private double rowsOf(int piece) {
        return numbers.get(piece).length * pieces.get(piece).weight();
    }

    private double sum(IntToDoubleFunction ofPiece) {
        return IntStream.range(0, pieces.size()).mapToDouble(ofPiece).sum();
    }
}
