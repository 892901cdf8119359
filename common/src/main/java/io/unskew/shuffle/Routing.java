package io.unskew.shuffle;

import io.unskew.data.Batch;
import io.unskew.data.Workspace;
import java.io.Serializable;

/**
 * How rows reach buckets, and buckets reach reducers.
 *
 * <p>Some reducers may keep a failed mapper's output while others fetch its retry's. So a row's buckets may depend only
 * on the plan, the row's values and its position in the task, never on memory or timing.
 */
public interface Routing extends Serializable {
    /** Each bucket's reducer. A reducer takes its buckets in rising order. */
    int[] reducers();

    Router open(int tag, Workspace workspace);

    interface Router {
        /**
         * Sends each row to {@code count[row]} buckets, from {@code first[row]} on. The counts arrive as 1, and 0 drops
         * the row.
         */
        void route(Batch batch, int[] first, int[] count);
    }
}
