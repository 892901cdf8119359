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
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Runs a pipeline on pieces of its dataset, and keeps the keys that come out. One thread uses it. */
final class PieceReader implements Closeable {
    /**
     * A join may try any number of pairs for a few rows, whether or not they pass its condition. Past this many, the
     * steps stop, and the rest of the piece is taken to be as much work.
     */
    private static final long FLOOD = 2_000_000;

    private static final int BYTES_PER_PAIR = 32;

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

    private final Source.Reader source;
    private final Sink steps;
    private final int stepCount;
    private final Projection keys;
    private final RowCodec codec;
    private final double keptShare;
    private final long keyBytes;
    private BlockBuilder kept = new BlockBuilder();
    private long read;
    private long rows;
    private long bytes;
    private double credit;
    /** Batches of work in this piece, beyond those of its own rows. Opening the steps does not count. */
    private long extraBatches = Long.MIN_VALUE;
    /** The rows that had gone in when the piece flooded, or 0. */
    private long floodedAt;

    /**
     * @param keptShare the part of the rows whose keys are kept
     * @param keyBytes the most to keep of one piece
     */
    PieceReader(Host host, Pipeline pipeline, List<Expr> keyExprs, BadRows badRows, double keptShare, long keyBytes) {
        this.keptShare = keyExprs.isEmpty() ? Math.min(keptShare, 0.05) : keptShare;
        this.keyBytes = keyBytes;
        source = pipeline.data().source().open(host, badRows);
        stepCount = pipeline.steps().size();
        HostedTask task =
                new HostedTask(new ClientHost(host.conf(), host.memory(), host.attempt(), this::worked), 0, 0, 1);
        keys = new Projection(keyExprs, task);
        codec = new RowCodec(Projection.types(keyExprs));
        steps = Step.open(pipeline.steps(), task, Sink.of(this::collect));
    }

    /** Reads until {@code mostRows} have gone in. */
    Piece read(List<FileSlice> slices, long mostRows) throws IOException {
        kept = new BlockBuilder();
        read = 0;
        rows = 0;
        bytes = 0;
        extraBatches = 0;
        floodedAt = 0;
        Sink counting = new Sink() {
            @Override
            public void accept(Batch batch) {
                read += batch.rows();
                if (floodedAt == 0) {
                    push(batch);
                }
            }

            @Override
            public void finish() {}

            @Override
            public boolean wantsMore() {
                return read < mostRows;
            }
        };
        source.read(slices, counting);
        double scale = floodedAt == 0 ? 1 : (double) read / floodedAt;
        return new Piece(read, (long) (rows * scale), (long) (bytes * scale), kept.drain());
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private void push(Batch batch) {
        extraBatches -= 2L * stepCount;
        try {
            steps.accept(batch);
        } catch (Flood _) {
            floodedAt = read;
            // The planner divides work by the size of its result, so pairs that failed count too.
            rows = Math.max(rows, FLOOD);
            bytes = Math.max(bytes, FLOOD * BYTES_PER_PAIR);
        }
    }

    private void worked() {
        if (++extraBatches > FLOOD / Batch.ROWS) {
            throw new Flood();
        }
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
    }
}
