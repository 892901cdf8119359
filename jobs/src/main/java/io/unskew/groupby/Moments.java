package io.unskew.groupby;

import io.unskew.data.Column;
import io.unskew.data.LongColumn;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A count, a sum and a sum of squared deviations, merged by Chan's formula, which a large mean does not upset. */
final class Moments implements Accumulator {
    private double[] moments = {};

    @Override
    public void grow(int groups) {
        moments = Arrays.copyOf(moments, 3 * groups);
    }

    @Override
    public void add(List<Column> state, int[] rows, int[] groups, int count) {
        LongColumn counts = (LongColumn) state.get(0);
        LongColumn sums = (LongColumn) state.get(1);
        LongColumn squares = (LongColumn) state.get(2);
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            if (counts.isNull(row) || counts.doubleAt(row) == 0) {
                continue;
            }
            int at = 3 * groups[i];
            double had = moments[at];
            double added = counts.doubleAt(row);
            double gap = added * moments[at + 1] - had * sums.doubleAt(row);
            moments[at] += added;
            moments[at + 1] += sums.doubleAt(row);
            moments[at + 2] += squares.doubleAt(row) + (had == 0 ? 0 : gap * gap / (had * added * (had + added)));
        }
    }

    @Override
    public List<Column> states(int from, int to) {
        return IntStream.range(0, 3)
                .<Column>mapToObj(part ->
                        LongColumn.ofDoubles(to - from, row -> moments[3 * (from + row) + part], null))
                .toList();
    }

    @Override
    public long bytes() {
        return 8L * moments.length;
    }
}
