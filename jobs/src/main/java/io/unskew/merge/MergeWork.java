package io.unskew.merge;

import io.unskew.table.DataFile;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the mappers of one merge job do.
 *
 * @param groups for each split, how many of its files in turn form each group
 */
record MergeWork(Purpose purpose, Path staging, List<List<Integer>> groups) implements Serializable {
    enum Purpose {
        /** Originals may change or go at any time, and joined files take their rights. A lone file stays as it is. */
        IN_PLACE,
        /** Every file reaches staging, so a lone one is copied. */
        COPY,
        /** The files are staged already, and only neighbours are joined. */
        KEEP_ORDER,
        /** The files are staged already, and their order does not matter. */
        STAGED
    }

    /**
     * What became of files that may be joined with each other.
     *
     * @param files their positions in the split
     * @param layout equal for files that may be joined
     * @param joined null for a lone file that stays as it is
     */
    record Outcome(
            List<Integer> files, String layout, @Nullable DataFile joined, long rows) implements Serializable {}

    /** A mapper's manifest. A file that is in no outcome had changed since it was listed. */
    record Outcomes(List<Outcome> outcomes) implements Serializable {}
}
