package io.unskew.join;

import io.unskew.data.Batch;
import io.unskew.data.Block;
import io.unskew.data.KeyIndex;
import io.unskew.data.PackedRows;
import io.unskew.data.RowCodec;
import io.unskew.data.Workspace;
import io.unskew.expr.Projection;
import java.util.List;

/** A join's buffered rows, by key. It never changes, so tasks may share it. */
public final class JoinTable {
    /** The key index, and the arrays that lead from a key to its rows. */
    private static final int BYTES_PER_ROW = KeyIndex.BYTES_PER_KEY;

    private final PackedRows rows;
    private final KeyIndex index;
    /** For each key, where its rows start in {@code byKey}. Both are empty when each row has its own key. */
    private final int[] starts;

    private final int[] byKey;

    /** Takes the blocks out of the list. */
    JoinTable(JoinSpec spec, List<Block> blocks, Workspace workspace) {
        JoinSpec.Side side = spec.buffered();
        blocks.add(new RowCodec(side.types()).block(Batch.allNull(side.types(), 1)));
        rows = new PackedRows(side.types(), blocks);
        index = new KeyIndex(Projection.types(side.keys()), size());
        int[] keyOfRow = addKeys(new JoinKeys(side.keys(), spec.strict(), workspace), workspace);
        boolean unique = index.size() == size();
        starts = new int[unique ? 0 : index.size() + 1];
        byKey = new int[unique ? 0 : size()];
        if (!unique) {
            groupRows(keyOfRow);
        }
    }

    /** The most memory that building a table of packed rows takes. Text keys are held twice. */
    public static double memory(double rows, double bytes) {
        return 2.5 * bytes + BYTES_PER_ROW * rows;
    }

    private int[] addKeys(JoinKeys keys, Workspace workspace) {
        int[] keyOfRow = new int[size()];
        int[] done = {0};
        rows.readAll(batch -> {
            workspace.progress();
            int count = Math.min(batch.rows(), size() - done[0]);
            System.arraycopy(index.add(keys.of(batch.slice(0, count)).keys()), 0, keyOfRow, done[0], count);
            done[0] += count;
        });
        return keyOfRow;
    }

    private void groupRows(int[] keyOfRow) {
        for (int key : keyOfRow) {
            starts[key]++;
        }
        for (int key = 1; key < starts.length; key++) {
            starts[key] += starts[key - 1];
        }
        for (int row = keyOfRow.length - 1; row >= 0; row--) {
            byKey[--starts[keyOfRow[row]]] = row;
        }
    }

    /** The count of rows, which is also the number of an extra row of nulls. */
    int size() {
        return rows.size() - 1;
    }

    PackedRows rows() {
        return rows;
    }

    /** Whether no key repeats. A key's number is then its row's. */
    boolean unique() {
        return starts.length == 0;
    }

    /** Returns each row's key number, or {@link KeyIndex#ABSENT}. */
    int[] find(JoinKeys.Of probe) {
        int[] keys = index.find(probe.keys());
        boolean[] unmatchable = probe.unmatchable();
        for (int row = 0; unmatchable != null && row < keys.length; row++) {
            keys[row] |= unmatchable[row] ? KeyIndex.ABSENT : 0;
        }
        return keys;
    }

    /** A key's rows have the places from here to the next key's start. */
    int start(int key) {
        return unique() ? key : starts[key];
    }

    int rowAt(int place) {
        return unique() ? place : byKey[place];
    }
}
