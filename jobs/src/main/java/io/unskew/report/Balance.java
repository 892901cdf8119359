package io.unskew.report;

import java.util.Collections;
import java.util.List;

/** How evenly rows fall on reducers. */
public final class Balance {
    private Balance() {}

    /** Returns the busiest reducer's rows over the mean: 1 is even, and no rows count as even. */
    public static double busiestOverMean(List<Long> reducerRows) {
        long total = reducerRows.stream().mapToLong(Long::longValue).sum();
        return total == 0 ? 1 : (double) Collections.max(reducerRows) * reducerRows.size() / total;
    }
}
