package io.unskew.plan;

/**
 * What the jobs will run on.
 *
 * @param slots embedded, how many tasks run at once
 * @param taskMemory the bytes for one task's buffers
 * @param sharedMemory the bytes for broadcast tables in one JVM
 * @param clientMemory the bytes that the planner may fill with samples
 */
public record Resources(boolean embedded, int slots, long taskMemory, long sharedMemory, long clientMemory) {
    /** Hive's default. */
    private static final long BYTES_PER_REDUCER = 256_000_000;
    /** Below this, a second reducer saves less than it costs. */
    private static final long WORTH_DIVIDING = 16_000_000;
    /** A bucket of this size is joined, grouped or sorted in the processor's cache. */
    private static final long BYTES_PER_BUCKET = 3 << 20;

    private static final long SMALLEST_GOOD_BLOCK = 16 << 10;

    int reducers(double bytes, int most) {
        if (bytes < WORTH_DIVIDING) {
            return 1;
        }
        double count = embedded
                ? slots * Math.ceil(bytes / Math.min(BYTES_PER_REDUCER, taskMemory) / slots)
                : Math.ceil(bytes / BYTES_PER_REDUCER);
        return (int) Math.min(most, count);
    }

    /** More buckets would make the blocks small. */
    int buckets(double memory, int reducers) {
        long most = Math.min(Math.max(1024, 2L * reducers), taskMemory / 2 / SMALLEST_GOOD_BLOCK);
        return (int) Math.max(reducers, Math.min(most, (long) (memory / BYTES_PER_BUCKET)));
    }
}
