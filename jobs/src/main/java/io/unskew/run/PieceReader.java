package io.unskew.run;

import io.unskew.data.Batch;
import io.unskew.data.Block;
import io.unskew.data.BlockBuilder;
import io.unskew.data.RowCodec;
import io.unskew.data.Sink;
import io.unskew.expr.Expr;
import io.unskew.expr.Projection;
import io.unskew.plan.Pipeline;
import io.unskew.stage.Host;
import io.unskew.stage.HostedTask;
import io.unskew.stage.Source;
import io.unskew.stage.Step;
import io.unskew.table.BadRows;
import io.unskew.table.FileSlice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Runs a pipeline on pieces of its dataset, and keeps the keys that come out. One thread uses it. */
final class PieceReader {
    /** A join may turn a few rows into any number, so the piece is given up past this many. */
    private static final long FLOOD = 2_000_000;

    /**
     * @param read the rows that went in
     * @param rows those that came out
     * @param keys of an evenly spaced part of them
     */
    record Piece(long read, long rows, long bytes, Block keys) {}

    private static final class Flood extends RuntimeException {
        Flood() {
            super(null, null, false, false);
        }
    }

    private final Host host;
    private final Source source;
    private final BadRows badRows;
    private final Sink steps;
    private final Projection keys;
    private final RowCodec codec;
    private final double keptShare;
    private final long keyBytes;
    private BlockBuilder kept = new BlockBuilder();
    private long read;
    private long rows;
    private long bytes;
    private double credit;

    /**
     * @param keptShare the part of the rows whose keys are kept
     * @param keyBytes the most to keep of one piece
     */
    PieceReader(Host host, Pipeline pipeline, List<Expr> keyExprs, BadRows badRows, double keptShare, long keyBytes) {
        this.host = host;
        this.badRows = badRows;
        this.keptShare = keyExprs.isEmpty() ? Math.min(keptShare, 0.05) : keptShare;
        this.keyBytes = keyBytes;
        source = pipeline.data().source();
        HostedTask task = new HostedTask(host, 0, 0, 1);
        keys = new Projection(keyExprs, task);
        codec = new RowCodec(Projection.types(keyExprs));
        steps = Step.open(pipeline.steps(), task, Sink.of(this::collect));
    }

    /** Reads until {@code mostRows} have gone in. */
    Piece read(List<FileSlice> slices, long mostRows) {
        kept = new BlockBuilder();
        read = 0;
        rows = 0;
        bytes = 0;
        Sink counting = new Sink() {
            @Override
            public void accept(Batch batch) {
                read += batch.rows();
                steps.accept(batch);
            }

            @Override
            public void finish() {}

            @Override
            public boolean wantsMore() {
                return read < mostRows;
            }
        };
        try {
            source.read(host, slices, badRows, counting);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (Flood _) {
            // What came out so far is enough to show that the result is large.
        }
        return new Piece(read, rows, bytes, kept.drain());
    }

    private void collect(Batch batch) {
        rows += batch.rows();
        bytes += RowCodec.estimate(batch);
        int[] chosen = new int[batch.rows()];
        int count = 0;
        for (int row = 0; row < chosen.length && kept.length() < keyBytes; row++) {
            credit += keptShare;
            if (credit >= 1) {
                credit--;
                chosen[count++] = row;
            }
        }
        if (count > 0) {
            Block block = codec.block(keys.apply(batch.keep(chosen, count)));
            kept.add(block.data(), 0, block.length(), block.rows());
        }
        if (rows - read > FLOOD) {
            throw new Flood();
        }
    }
}
