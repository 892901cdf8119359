package io.unskew.sort;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.LongColumn;
import io.unskew.data.RowCodec;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.data.Workspace;
import io.unskew.expr.Expr;
import io.unskew.expr.SortKey;
import io.unskew.order.SortBuffer;
import io.unskew.order.SortKeyEncoder;
import io.unskew.shuffle.Forecast;
import io.unskew.shuffle.KeySample;
import io.unskew.shuffle.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses {@link Ranges} from a sample of sort keys. */
final class RangePlanner {
    private final List<SortKey> order;
    private final List<Type> types;
    private final int count;
    private final double rangeWeight;
    private final SortKeyEncoder encoder;
    private final List<byte[]> cuts = new ArrayList<>();
    private final List<double[]> spans = new ArrayList<>();
    private final List<String> labels = new ArrayList<>();
    /** The run of equal keys that is being read. */
    private byte[] key = {};

    private Supplier<String> label = () -> "";
    private double start;
    private double position;

    /** @param sample the values of the sort keys */
    RangePlanner(List<SortKey> order, Sample sample, int count, Workspace workspace) {
        this.order = order;
        this.count = count;
        types = order.stream().map(term -> term.expr().type()).toList();
        rangeWeight = sample.pieces().stream()
                        .mapToDouble(piece -> piece.weight() * piece.keys().rows())
                        .sum()
                / count;
        List<SortKey> byColumns = IntStream.range(0, order.size())
                .mapToObj(i -> order.get(i).with(new Expr.ColumnRef(i, types.get(i))))
                .toList();
        encoder = new SortKeyEncoder(byColumns, workspace);
        SortBuffer sorted = new SortBuffer(
                Stream.concat(types.stream(), Stream.of(Type.DOUBLE)).toList(), byColumns, workspace);
        for (Sample.Piece piece : sample.pieces()) {
            new RowCodec(types)
                    .unpack(
                            piece.keys(),
                            batch ->
                                    sorted.add(batch.beside(Values.repeat(Type.DOUBLE, piece.weight(), batch.rows()))));
        }
        sorted.drain(this::read);
        endRun();
    }

    private void read(Batch batch) {
        BytesColumn keys = encoder.encode(batch);
        LongColumn weights = (LongColumn) batch.column(types.size());
        for (int row = 0; row < batch.rows(); row++) {
            if (!Arrays.equals(key, 0, key.length, keys.data(), keys.starts()[row], keys.ends()[row])) {
                endRun();
                int first = row;
                key = keys.bytesAt(row);
                label = () -> KeySample.sql(types, batch, first);
            }
            position += weights.doubleAt(row) / rangeWeight;
        }
    }

    private void endRun() {
        if ((int) start < Math.min(count - 1, (int) position)) {
            cuts.add(key);
            spans.add(new double[] {start, position});
            labels.add(label.get());
        }
        start = position;
    }

    Ranges ranges() {
        return new Ranges(
                order,
                count,
                cuts.toArray(byte[][]::new),
                spans.stream().mapToDouble(span -> span[0]).toArray(),
                spans.stream().mapToDouble(span -> span[1]).toArray());
    }

    /** For reducers that take equal runs of the ranges. */
    Forecast forecast(int reducers) {
        int each = count / reducers;
        double[] planned = new double[reducers];
        Arrays.fill(planned, rangeWeight * each);
        double[] plain = planned.clone();
        List<Forecast.HotKey> hot = new ArrayList<>();
        for (int cut = 0; cut < spans.size(); cut++) {
            double from = spans.get(cut)[0];
            double to = Math.min(count, spans.get(cut)[1]);
            int first = (int) from / each;
            int last = (int) Math.ceil(to / each) - 1;
            for (int reducer = first + 1; reducer <= last; reducer++) {
                double moved = (Math.min(to, (reducer + 1.0) * each) - (double) reducer * each) * rangeWeight;
                plain[reducer] -= moved;
                plain[first] += moved;
            }
            if (last > first && to - from > each / 4.0) {
                hot.add(new Forecast.HotKey(
                        labels.get(cut), 0, (to - from) * rangeWeight, (to - from) / count, last - first + 1));
            }
        }
        return new Forecast(planned, plain, hot);
    }
}
