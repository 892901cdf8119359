package io.unskew.merge;

import java.time.Duration;

/**
 * The settings of a merge.
 *
 * @param olderThan files changed more recently are not joined with others; zero joins all that are closed
 * @param notBucketed whether a declaration, or the user, says that names like {@code 000000_0} are not buckets
 */
public record MergeOptions(long targetSize, Duration olderThan, boolean notBucketed) {
    /** For a declared table. */
    public static MergeOptions of(long targetSize) {
        return new MergeOptions(targetSize, Duration.ZERO, true);
    }
}
