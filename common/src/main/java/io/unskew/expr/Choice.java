package io.unskew.expr;

import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.Type;

/** CASE, {@code if} and {@code coalesce}. Each part is computed only for the rows that reach it. */
final class Choice extends Evaluator {
    private final Type type;
    private final Evaluator[] parts;
    /** Whether each value but the last has a condition before it; otherwise the first value that is not null wins. */
    private final boolean conditional;

    Choice(Type type, Evaluator[] parts, boolean conditional) {
        this.type = type;
        this.parts = parts;
        this.conditional = conditional;
    }

    @Override
    Column evaluate(Selection selection) {
        int rows = selection.rows();
        Column[] sources = new Column[rows];
        int[] offsets = new int[rows];
        int[] open = selection.positions();
        int[] taken = new int[rows];
        int count = rows;
        for (int part = 0; count > 0; part += conditional ? 2 : 1) {
            Selection reached = selection.narrow(open, count);
            boolean last = part == parts.length - 1;
            boolean guarded = conditional && !last;
            int matches = guarded ? parts[part].select(reached, taken) : count;
            if (matches == 0) {
                continue;
            }
            Column values = parts[guarded ? part + 1 : part].evaluate(reached.narrow(taken, matches));
            if (matches == rows && (conditional || last || values.nulls() == null)) {
                return values;
            }
            int left = 0;
            int match = 0;
            for (int i = 0; i < count; i++) {
                if (guarded ? match < matches && taken[match] == i : last || !values.isNull(i)) {
                    sources[open[i]] = values;
                    offsets[open[i]] = guarded ? match++ : i;
                } else {
                    open[left++] = open[i];
                }
            }
            count = left;
        }
        ColumnBuilder results = new ColumnBuilder(type, rows);
        for (int row = 0; row < rows; row++) {
            results.add(sources[row], offsets[row]);
        }
        return results.build();
    }
}
