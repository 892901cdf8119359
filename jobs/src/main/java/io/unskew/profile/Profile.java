package io.unskew.profile;

import io.unskew.join.JoinType;
import io.unskew.shuffle.Forecast;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was found. A JSON report holds these records as they are, so a field may be added but never renamed. */
public sealed interface Profile {
    /** One table by a key. */
    record OfKey(TableKeys table, Loads loads) implements Profile {}

    /**
     * Two tables by the key that joins them.
     *
     * @param tables the left one, then the right
     * @param furtherConditions whether some conditions were left out of the output's size
     */
    record OfJoin(JoinType type, List<TableKeys> tables, Matches matches, boolean furtherConditions, Loads loads)
            implements Profile {}

    /** @param refusal why the table cannot be merged, if that is so and it has files to merge */
    record OfFiles(
            String table,
            long targetSize,
            List<Partition> partitions,
            @Nullable String refusal) implements Profile {
        public boolean worthMerging() {
            return refusal == null && partitions.stream().anyMatch(each -> each.filesAfterMerge() < each.files());
        }
    }

    /** @param name its folder, or empty in a table with no partitions */
    record Partition(
            String name, int files, long bytes, long smallest, long median, long largest, int filesAfterMerge) {}

    /** The rows that each reducer would get. */
    record Loads(List<Long> plainRows, List<Long> plannedRows) {
        static Loads of(Forecast forecast) {
            return new Loads(rounded(forecast.plain()), rounded(forecast.planned()));
        }

        private static List<Long> rounded(double[] rows) {
            return Arrays.stream(rows).mapToObj(Math::round).toList();
        }
    }
}
