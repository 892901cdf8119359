package io.unskew.expr;

import io.unskew.data.Column;
import io.unskew.data.LongColumn;

/** AND or OR. A term sees only the rows that the terms before it left undecided, so it may rely on them as guards. */
final class Connective extends Evaluator {
    private final Evaluator[] terms;
    /** The value of a term that settles the result: true for OR, false for AND. */
    private final long decisive;

    Connective(Evaluator[] terms, boolean or) {
        this.terms = terms;
        decisive = or ? 1 : 0;
    }

    @Override
    Column evaluate(Selection selection) {
        long[] results = new long[selection.rows()];
        boolean[] nulls = new boolean[selection.rows()];
        int[] open = selection.positions();
        int count = open.length;
        for (int term = 0; term < terms.length && count > 0; term++) {
            Column column = terms[term].evaluate(selection.narrow(open, count));
            long[] values = Kernel.longs(column);
            boolean[] unknown = column.nulls();
            int left = 0;
            for (int i = 0; i < count; i++) {
                int position = open[i];
                boolean isNull = unknown != null && unknown[i];
                int undecided = isNull ? 1 : (int) (values[i] ^ decisive);
                results[position] = decisive ^ undecided;
                nulls[position] = (nulls[position] || isNull) && undecided != 0;
                open[left] = position;
                left += undecided;
            }
            count = left;
        }
        return new LongColumn(results, nulls);
    }

    @Override
    int select(Selection selection, int[] positions) {
        if (decisive == 1) {
            return super.select(selection, positions);
        }
        int count = terms[0].select(selection, positions);
        int[] passed = new int[count];
        for (int term = 1; term < terms.length && count > 0; term++) {
            count = terms[term].select(selection.narrow(positions, count), passed);
            for (int i = 0; i < count; i++) {
                positions[i] = positions[passed[i]];
            }
        }
        return count;
    }
}
