package io.unskew.expr;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a batch that have reached some part of an expression.
 *
 * @param picked the rows in rising order, or absent for all
 */
record Selection(Batch batch, int @Nullable [] picked, int rows) {
    Column column(int index) {
        return picked == null ? batch.column(index) : batch.column(index).gather(picked, rows);
    }

    /** Keeps the rows at some rising positions of this selection. */
    Selection narrow(int[] positions, int count) {
        if (count == rows) {
            return this;
        }
        int[] kept = Arrays.copyOf(positions, count);
        if (picked != null) {
            for (int i = 0; i < count; i++) {
                kept[i] = picked[kept[i]];
            }
        }
        return new Selection(batch, kept, count);
    }

    /** Returns every position, in an array to narrow in place. */
    int[] positions() {
        int[] positions = new int[rows];
        for (int i = 0; i < rows; i++) {
            positions[i] = i;
        }
        return positions;
    }
}
