package io.unskew.job;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.jspecify.annotations.Nullable;

/** The state of one embedded job. It also keeps what the local runner does not: errors, and each task's progress. */
final class MemoryExchange implements Exchange, AutoCloseable {
    static final String ID = "unskew.job.embedded";

    private static final Map<String, MemoryExchange> RUNNING = new ConcurrentHashMap<>();
    /** Hadoop gives the map function the first two thirds of a task's progress, and the reduce function the last third. */
    private static final double TWO_THIRDS = 2.0 / 3;

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final CountDownLatch ended = new CountDownLatch(1);
    private final CountDownLatch decided = new CountDownLatch(1);
    private final String id;
    private final JobSpec spec;
    private final Configuration conf;
    private final java.nio.file.Path folder;
    private final Map<TaskID, Manifest> manifests = new ConcurrentHashMap<>();
    private final Map<TaskAttemptID, TaskAttemptContext> active = new ConcurrentHashMap<>();
    private final Map<TaskAttemptID, DirectShuffle.MapOutput> mapOutputs = new ConcurrentHashMap<>();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Throwable> firstError = new AtomicReference<>();

    MemoryExchange(String id, JobSpec spec, Configuration conf, java.nio.file.Path folder) throws IOException {
        assert Wire.travels(spec.work());
        this.id = id;
        this.spec = spec;
        this.conf = conf;
        this.folder = folder;
        RUNNING.put(id, this);
    }

    /** Returns null outside an embedded job. */
    static @Nullable MemoryExchange find(Configuration conf) {
        String id = conf.get(ID);
        return id == null ? null : of(id);
    }

    static MemoryExchange of(String id) {
        MemoryExchange exchange = RUNNING.get(id);
        if (exchange == null) {
            throw Cluster.cancellation();
        }
        return exchange;
    }

    @Override
    public Configuration conf() {
        return conf;
    }

    @Override
    public Serializable work() {
        return spec.work();
    }

    @Override
    public Split split(Split given) {
        return spec.splits().get(given.index());
    }

    /** The local runner's own cache would make links in the working folder, so tasks read the original. */
    @Override
    public Path cached(Path original) throws IOException {
        return original.getFileSystem(conf).makeQualified(original);
    }

    @Override
    public java.nio.file.Path localRoot() {
        return folder;
    }

    @Override
    public boolean cancelled() {
        return firstError.get() != null;
    }

    @Override
    public void begin(TaskAttemptContext task) throws IOException {
        threads.add(Thread.currentThread());
        if (cancelled()) {
            throw new InterruptedIOException("cancelled");
        }
        active.put(task.getTaskAttemptID(), task);
    }

    @Override
    public void commit(TaskAttemptID attempt, Manifest manifest) throws IOException {
        assert Wire.travels(manifest);
        active.remove(attempt);
        manifests.put(attempt.getTaskID(), manifest);
    }

    @Override
    public void fail(String attempt, Throwable error) {
        firstError.compareAndSet(null, error);
        decided.countDown();
    }

    @Nullable
    Throwable firstError() {
        return firstError.get();
    }

    Map<TaskID, Manifest> manifests() {
        return manifests;
    }

    Map<TaskAttemptID, DirectShuffle.MapOutput> mapOutputs() {
        return mapOutputs;
    }

    /** Called by the local runner's own thread, which then only tidies up. */
    @Override
    public void end() {
        threads.add(Thread.currentThread());
        ended.countDown();
        decided.countDown();
    }

    /** Returns true as soon as the job has ended or a task has failed. */
    boolean awaitOutcome(Duration patience) throws InterruptedException {
        return decided.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Waits until no task can write any more. One that starts later sees {@link #cancelled} and touches no file. */
    void join() {
        try {
            if (ended.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                for (Thread thread : threads) {
                    thread.join(PATIENCE);
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** From 0 to 1. The map and reduce phases weigh the same. */
    double progress() {
        int maps = spec.splits().size();
        int done = manifests.size();
        double mapped = Math.min(done, maps);
        double reduced = done - mapped;
        for (TaskAttemptContext task : active.values()) {
            if (task.getTaskAttemptID().getTaskType() == TaskType.REDUCE) {
                reduced += Math.max(0, task.getProgress() - TWO_THIRDS) * 3;
            } else {
                mapped += Math.min(1, task.getProgress() / (spec.reducers() == 0 ? 1 : TWO_THIRDS));
            }
        }
        double mapShare = maps == 0 ? 1 : mapped / maps;
        return Math.min(1, spec.reducers() == 0 ? mapShare : (mapShare + reduced / spec.reducers()) / 2);
    }

    @Override
    public void close() {
        RUNNING.remove(id);
    }
}
