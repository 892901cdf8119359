package io.unskew.shuffle;

import io.unskew.data.Block;
import java.util.List;
import java.util.stream.Stream;

/**
 * Some keys of an input, and the input's size as they suggest it. A sample is a hint: what it misses costs time, never
 * memory or correctness.
 *
 * @param bytes of whole rows in memory
 */
public record Sample(List<Piece> pieces, double rows, double bytes) {
    /**
     * @param weight how many rows of the input each key stands for
     * @param neighbours whether the rows lay side by side, so that a key's repeats say little about the rest
     */
    public record Piece(Block keys, double weight, boolean neighbours) {}

    /** An input whose keys have not been looked at. */
    public static Sample ofSize(double rows, double bytes) {
        return new Sample(List.of(), rows, bytes);
    }

    public Sample plus(Sample other) {
        return new Sample(
                Stream.concat(pieces.stream(), other.pieces.stream()).toList(), rows + other.rows, bytes + other.bytes);
    }
}
