package io.unskew.shuffle;

import io.unskew.data.Batch;
import io.unskew.data.KeyEncoder;
import io.unskew.data.KeyIndex;
import io.unskew.data.RowCodec;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts the keys in the samples of tables that are shuffled together. Keys are known by their numbers. */
public final class KeySample {
    /** A key seen in fewer separate places may be a chance meeting, or one short run of a sorted file. */
    private static final int CREDIBLE = 3;

    private final List<Type> types;
    private final KeyIndex index;
    private final KeyEncoder encoder;
    private final List<Counts> tables = new ArrayList<>();

    private static final class Counts {
        final double total;
        double[] rows = {};
        int[] sightings = {};
        int[] lastPiece = {};
        double unmatchable;

        Counts(double total) {
            this.total = total;
        }

        void grow(int keys) {
            if (keys > rows.length) {
                rows = Arrays.copyOf(rows, 2 * keys);
                sightings = Arrays.copyOf(sightings, 2 * keys);
                lastPiece = Arrays.copyOf(lastPiece, 2 * keys);
            }
        }
    }

    /** @param strict the key columns in which a null makes a row match nothing */
    public KeySample(List<Type> types, List<Integer> strict, List<Sample> samples) {
        this.types = types;
        index = new KeyIndex(types, 0);
        encoder = new KeyEncoder(types);
        for (Sample sample : samples) {
            Counts counts = new Counts(sample.rows());
            for (int piece = 0; piece < sample.pieces().size(); piece++) {
                count(counts, sample.pieces().get(piece), piece + 1, strict);
            }
            tables.add(counts);
        }
    }

    private void count(Counts counts, Sample.Piece piece, int pieceNumber, List<Integer> strict) {
        new RowCodec(types).unpack(piece.keys(), batch -> {
            int[] keys = index.add(encoder.encode(batch));
            boolean[] unmatchable = batch.select(strict).anyNull();
            counts.grow(index.size());
            for (int row = 0; row < keys.length; row++) {
                int key = keys[row];
                if (unmatchable != null && unmatchable[row]) {
                    counts.unmatchable += piece.weight();
                    continue;
                }
                counts.rows[key] += piece.weight();
                if (piece.weight() <= 1) {
                    counts.sightings[key] += CREDIBLE;
                } else if (!piece.neighbours() || counts.lastPiece[key] != pieceNumber) {
                    counts.sightings[key]++;
                }
                counts.lastPiece[key] = pieceNumber;
            }
        });
    }

    public int keys() {
        return index.size();
    }

    /** Returns the number of a key that a user named, seen or not. */
    public int number(List<? extends @Nullable Object> key) {
        return index.add(encoder.encode(Values.batch(types, List.of(key))))[0];
    }

    public double rows(int table) {
        return tables.get(table).total;
    }

    /** Returns a key's rows in a table, or 0 if it was seen too rarely to tell. */
    public double rows(int table, int key) {
        Counts counts = tables.get(table);
        return key < counts.rows.length && counts.sightings[key] >= CREDIBLE ? counts.rows[key] : 0;
    }

    /** Returns a key's rows in all tables. */
    public double keyRows(int key) {
        double rows = 0;
        for (int table = 0; table < tables.size(); table++) {
            rows += rows(table, key);
        }
        return rows;
    }

    public double unmatchableRows(int table) {
        return tables.get(table).unmatchable;
    }

    public double allRows() {
        return tables.stream().mapToDouble(counts -> counts.total).sum();
    }

    /** Returns the keys with at least this many rows. */
    public int[] keysAbove(double rows) {
        return IntStream.range(0, keys())
                .filter(key -> keyRows(key) > 0 && keyRows(key) >= rows)
                .toArray();
    }

    public Batch values(int... keys) {
        return index.keys(keys);
    }

    public long[] hashes(int... keys) {
        return encoder.encode(values(keys)).hashes();
    }

    public String sql(int key) {
        return sql(types, values(key), 0);
    }

    /** Returns a row's leading values as a literal, or a list of them. */
    public static String sql(List<Type> types, Batch keys, int row) {
        List<@Nullable Object> values = Values.row(types, keys, row);
        String listed = IntStream.range(0, types.size())
                .mapToObj(i -> Exprs.sql(new Expr.Literal(values.get(i), types.get(i)), Schema.EMPTY))
                .collect(Collectors.joining(", "));
        return types.size() == 1 ? listed : "(" + listed + ")";
    }
}
