package io.unskew.run;

import io.unskew.plan.Tuning;
import io.unskew.table.BadRows;

/**
 * The settings of one run.
 *
 * @param maxBadRows the most bad rows that a run may meet
 * @param maxBadShare the same as a share of the rows read, from 0 to 1
 * @param targetSize the size in bytes up to which small output files are merged
 * @param mergeBelow a folder's new files are merged when their mean size is below this; 0 never merges
 * @param seed decides every {@code rand()} and every salt
 */
public record RunOptions(
        Tuning tuning,
        BadRows.Policy badRows,
        long maxBadRows,
        double maxBadShare,
        long targetSize,
        long mergeBelow,
        long seed) {
    public static final long TARGET_SIZE = 256_000_000;
    /** Hive's default for {@code hive.merge.smallfiles.avgsize}. */
    public static final long MERGE_BELOW = 16_000_000;

    public static RunOptions of(Tuning tuning, long seed) {
        return new RunOptions(tuning, BadRows.Policy.FAIL, Long.MAX_VALUE, 1, TARGET_SIZE, MERGE_BELOW, seed);
    }
}
