package io.unskew.job;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * Divides one JVM's heap. Three fifths are budgeted, since large buffers must fit in the old generation. A quarter of
 * that is for broadcast tables, and the rest is divided among the tasks that run at once. Hadoop's sort or shuffle
 * buffer gets at most half of a task's part.
 */
record Sizing(int slots, long shared, long perTask) {
    /** Overrides the bytes that a task may use for its own buffers. */
    static final String TASK_MEMORY = "unskew.task.memory";

    private static final String GRANTED = "unskew.job.memory.";
    private static final long MB = 1 << 20;
    private static final long LEAST_PER_TASK = 64 * MB;
    private static final long HADOOP_ITSELF = 24 * MB;
    /** Hadoop's sort buffer is one array. */
    private static final long MOST_SORT_MB = 2047;

    static Sizing embedded(Configuration conf, long heap, int cores) {
        long roomFor = Math.max(1, of(heap, 1).perTask / LEAST_PER_TASK);
        int maps = conf.getInt(LocalJobRunner.LOCAL_MAX_MAPS, (int) Math.min(cores, roomFor));
        return of(heap, Math.max(1, Math.max(maps, conf.getInt(LocalJobRunner.LOCAL_MAX_REDUCES, 1))));
    }

    static Sizing yarn(Configuration conf) {
        JobConf job = new JobConf(conf);
        int heapMb = Math.min(
                JobConf.parseMaximumHeapSizeMB(job.getTaskJavaOpts(TaskType.MAP)),
                JobConf.parseMaximumHeapSizeMB(job.getTaskJavaOpts(TaskType.REDUCE)));
        return of(heapMb * MB, 1);
    }

    private static Sizing of(long heap, int slots) {
        long budget = Math.max(16 * MB, heap / 5 * 3 - HADOOP_ITSELF);
        return new Sizing(slots, budget / 4, (budget - budget / 4) / slots);
    }

    static long granted(Configuration job, TaskType type) {
        return job.getLongBytes(TASK_MEMORY, job.getLong(GRANTED + type, LEAST_PER_TASK));
    }

    /** The least that any task gets for its own buffers. */
    long taskMemory(Configuration conf) {
        return conf.getLongBytes(TASK_MEMORY, beside(Math.max(perTask / 2, sortBuffer(conf, 0))));
    }

    /** @param fetches whether reducers copy map output into their heap */
    void apply(Configuration job, JobSpec spec, boolean fetches) {
        long sortBuffer = sortBuffer(job, spec.mapOutputBytes());
        job.setLong(MRJobConfig.IO_SORT_MB, sortBuffer / MB);
        // Records are blocks, so there is next to nothing to sort, and no gain in spilling early.
        Settings.prefer(job, MRJobConfig.MAP_SORT_SPILL_PERCENT, 0.98);
        Settings.prefer(job, MRJobConfig.RECORDS_BEFORE_PROGRESS, 16);
        Settings.prefer(job, MRJobConfig.IO_SORT_FACTOR, 128);
        // Hadoop takes 70% of "totalbytes" to fetch into, and by default lets each embedded reducer count the whole
        // heap.
        Settings.prefer(job, MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, perTask);
        Settings.prefer(job, MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, 0.7);
        job.setLong(GRANTED + TaskType.MAP, beside(spec.reducers() == 0 ? 0 : sortBuffer));
        job.setLong(GRANTED + TaskType.REDUCE, beside(fetches ? perTask / 2 : Math.min(perTask / 2, 8 * MB)));
    }

    private long beside(long hadoopBuffer) {
        return Math.max(perTask / 8, perTask - hadoopBuffer);
    }

    /** Large enough that a mapper spills once, and no larger, since each task allocates and clears its own. */
    private long sortBuffer(Configuration conf, long expected) {
        if (Settings.isChosen(conf, MRJobConfig.IO_SORT_MB)) {
            return conf.getInt(MRJobConfig.IO_SORT_MB, 0) * MB;
        }
        long wanted = expected / MB + expected / MB / 4 + 3;
        return Math.max(1, Math.min(wanted, Math.min(perTask / 2 / MB, MOST_SORT_MB))) * MB;
    }
}
