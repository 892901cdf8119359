package io.unskew.stage;

import io.unskew.data.Sink;
import java.io.Serializable;
import java.util.List;

/** What a reducer does with one bucket. */
public interface BucketStep extends Serializable {
    /** Returns a sink for each tag. Each gets its rows and is finished before the next; the last finishes {@code next}. */
    List<Sink> open(Task task, int bucket, Sink next);

    /** How many memory budgets it needs. */
    int buffers();
}
