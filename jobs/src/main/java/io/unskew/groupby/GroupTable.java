package io.unskew.groupby;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.KeyEncoder;
import io.unskew.data.KeyIndex;
import io.unskew.data.Keys;
import io.unskew.data.PackedRows;
import io.unskew.data.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Groups and their states in memory. */
final class GroupTable {
    private final GroupRows shape;
    private final KeyEncoder encoder;
    private final KeyIndex index;
    private final List<Accumulator> accumulators;
    private int capacity;
    private int[] allRows = {};

    GroupTable(GroupRows shape, int expectedGroups) {
        this.shape = shape;
        encoder = new KeyEncoder(shape.keys());
        index = new KeyIndex(shape.keys(), expectedGroups);
        accumulators = shape.folds().stream().map(Fold::open).toList();
        grow(expectedGroups);
    }

    int size() {
        return index.size();
    }

    /** Whether the next doubling of its arrays could pass the budget. */
    boolean outgrows(long memory) {
        long bytes = index.bytes();
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.bytes();
        }
        return 5 * bytes / 2 > Math.min(memory, PackedRows.MAX_BYTES);
    }

    Keys keys(Batch batch) {
        return encoder.encode(batch.columns(0, shape.keys().size()));
    }

    void add(Batch batch) {
        int[] groups = index.add(keys(batch));
        if (index.size() > capacity) {
            grow(Math.max(index.size(), 2 * capacity));
        }
        if (allRows.length < batch.rows()) {
            allRows = IntStream.range(0, batch.rows()).toArray();
        }
        fold(batch, allRows, groups, batch.rows());
    }

    /** Folds in the rows whose groups are here already, and returns the others. */
    Batch addKnown(Batch batch) {
        int[] groups = index.find(keys(batch));
        int[] known = new int[groups.length];
        int[] unknown = new int[groups.length];
        int count = 0;
        for (int row = 0; row < groups.length; row++) {
            int group = groups[row];
            known[count] = row;
            unknown[row - count] = row;
            groups[count] = group;
            count += ~group >>> 31;
        }
        fold(batch, known, groups, count);
        return batch.keep(unknown, groups.length - count);
    }

    void emit(Workspace workspace, Consumer<Batch> batches) {
        int step = Batch.rowsOfWidth(index.widest()
                + accumulators.stream().mapToLong(Accumulator::widest).sum());
        for (int from = 0; from < size(); from += step) {
            workspace.progress();
            int to = Math.min(size(), from + step);
            List<Column> columns = new ArrayList<>(
                    index.keys(IntStream.range(from, to).toArray()).columns());
            for (Accumulator accumulator : accumulators) {
                columns.addAll(accumulator.states(from, to));
            }
            batches.accept(new Batch(columns, to - from));
        }
    }

    private void grow(int groups) {
        capacity = groups;
        accumulators.forEach(accumulator -> accumulator.grow(groups));
    }

    private void fold(Batch batch, int[] rows, int[] groups, int count) {
        int column = shape.keys().size();
        for (int i = 0; i < accumulators.size(); i++) {
            int width = shape.folds().get(i).width();
            accumulators.get(i).add(batch.columns().subList(column, column + width), rows, groups, count);
            column += width;
        }
    }
}
