package io.unskew.job;

import io.unskew.data.UnskewException;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/**
 * One run's connection to YARN, or to Hadoop's local runner in this process. Closing it, or a SIGINT or SIGTERM, stops
 * the running job, closes what was {@linkplain #closing registered} and removes the scratch, in that order.
 */
public final class Cluster implements AutoCloseable {
    /** Names a JDK that is installed on every node, or an archive of one to ship. */
    public static final String TASK_JDK = "unskew.task.jdk";

    private static final Set<Cluster> OPEN = ConcurrentHashMap.newKeySet();
    private static boolean hooked;

    private final Configuration conf;
    private final Progress progress;
    private final Engine engine;
    private final Deque<Closeable> registered = new ArrayDeque<>();
    private @Nullable Scratch scratch;
    private volatile boolean closed;

    private Cluster(Configuration conf, Progress progress, Engine engine) {
        this.conf = conf;
        this.progress = progress;
        this.engine = engine;
    }

    /** Works on a copy of the configuration. What was chosen in it wins over Unskew's own tuning. */
    public static Cluster connect(Configuration given, Progress progress) throws IOException {
        if (given.getResource("hdfs-site.xml") != null) {
            // Hadoop reads this file only once an HDFS class is loaded, which is too late for a copy.
            HdfsConfiguration.init();
        }
        // Only a JobConf reads mapred-site.xml, and making one parses all of MapReduce's and YARN's defaults.
        boolean installed = given.getResource("mapred-site.xml") != null || isYarn(given);
        Configuration conf = installed ? withMapReduce(given) : Settings.detach(given, _ -> true);
        NioFileSystem.install(conf);
        Settings.prefer(conf, CommonConfigurationKeysPublic.IO_FILE_BUFFER_SIZE_KEY, 64 << 10);
        closeFilesSooner(conf);
        prepareProcess(conf, isYarn(conf));
        Cluster cluster = new Cluster(
                conf, progress, isYarn(conf) ? new YarnEngine(conf, progress) : new EmbeddedEngine(conf, progress));
        OPEN.add(cluster);
        return cluster;
    }

    private static Configuration withMapReduce(Configuration given) {
        JobConf conf = new JobConf(given);
        conf.reloadConfiguration();
        return conf;
    }

    /**
     * Closing an HDFS file sleeps 400 ms whenever the NameNode has not yet heard of its last block, and twice as long at
     * each of 5 retries. These values wait as long in all, but start with the few milliseconds that are mostly enough.
     */
    private static void closeFilesSooner(Configuration conf) {
        String delay = HdfsClientConfigKeys.BlockWrite.LOCATEFOLLOWINGBLOCK_INITIAL_DELAY_MS_KEY;
        String retries = HdfsClientConfigKeys.BlockWrite.LOCATEFOLLOWINGBLOCK_RETRIES_KEY;
        if (!Settings.isChosen(conf, delay) && !Settings.isChosen(conf, retries)) {
            Settings.prefer(conf, delay, 7);
            Settings.prefer(conf, retries, 11);
        }
    }

    private static boolean isYarn(Configuration conf) {
        return !conf.getTrimmed(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME)
                .equals(MRConfig.LOCAL_FRAMEWORK_NAME);
    }

    private static synchronized void prepareProcess(Configuration conf, boolean yarn) throws IOException {
        if (hooked) {
            return;
        }
        LeanHadoop.Call<Boolean> prepare = () -> {
            if (!UserGroupInformation.isInitialized()) {
                UserGroupInformation.setConfiguration(conf);
            }
            // Hadoop's hooks close the file systems and delete the unpacked jar, so this one must run before them.
            ShutdownHookManager.get().addShutdownHook(Cluster::closeAll, 100, 2, TimeUnit.MINUTES);
            return true;
        };
        hooked = yarn ? prepare.call() : LeanHadoop.call(prepare);
    }

    private static void closeAll() {
        for (Cluster cluster : OPEN) {
            try {
                cluster.close();
            } catch (IOException e) {
                cluster.progress.note("the next run will finish cleaning up: " + e.getMessage());
            }
        }
    }

    static UnskewException cancellation() {
        return new UnskewException("interrupted");
    }

    /** Changes to it apply to later jobs. */
    public Configuration conf() {
        return conf;
    }

    public Progress progress() {
        return progress;
    }

    public boolean embedded() {
        return engine instanceof EmbeddedEngine;
    }

    /** The tasks that one JVM runs at once: 1 on YARN. */
    public int slots() {
        return engine.sizing().slots();
    }

    /** The least bytes that a task may use for its own buffers, beside Hadoop's. */
    public long taskMemory() {
        return engine.sizing().taskMemory(conf);
    }

    /** The bytes for broadcast tables in one JVM. */
    public long sharedMemory() {
        return engine.sizing().shared();
    }

    /** A fresh private folder that tasks can reach. It lasts until {@link #close}. */
    public synchronized Path newScratch(String name) throws IOException {
        if (closed) {
            throw cancellation();
        }
        if (scratch == null) {
            scratch = new Scratch(conf, engine);
        }
        return scratch.newFolder(name);
    }

    /** Has {@link #close} close it, latest first. It may then be closed twice, and from another thread. */
    public synchronized <T extends Closeable> T closing(T resource) throws IOException {
        if (closed) {
            resource.close();
            throw cancellation();
        }
        registered.push(resource);
        return resource;
    }

    /** Runs the job to its end. A failure throws the first error of a task. */
    public <R extends Serializable> JobResult<R> run(JobSpec spec, Class<R> manifest) throws IOException {
        if (spec.splits().isEmpty() && spec.reducers() == 0) {
            return new JobResult<>(List.of(), List.of(), 0);
        }
        progress.phase(spec.name());
        Path folder = newScratch("job");
        try (Closeable _ = () -> folder.getFileSystem(conf).delete(folder, true)) {
            Map<TaskID, Manifest> manifests = engine.run(spec, describe(spec), folder);
            progress.advance(1);
            return new JobResult<>(
                    reports(manifests, TaskType.MAP, spec.splits().size(), manifest),
                    reports(manifests, TaskType.REDUCE, spec.reducers(), manifest),
                    manifests.values().stream()
                            .mapToLong(Manifest::shuffledBytes)
                            .sum());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw cancellation();
        } catch (IOException | RuntimeException e) {
            if (closed) {
                throw cancellation();
            }
            throw e;
        }
    }

    private Job describe(JobSpec spec) throws IOException {
        Job job = Job.getInstance(conf);
        // Hadoop puts the name into job.xml, which can hold no control character.
        job.setJobName("unskew: " + spec.name().replaceAll("[\\p{Cntrl}$]", " "));
        job.setInputFormatClass(SplitInputFormat.class);
        job.setOutputFormatClass(ManifestOutputFormat.class);
        job.setMapperClass(spec.mapper());
        job.setNumReduceTasks(spec.reducers());
        spec.shuffle().accept(job);
        return job;
    }

    private static <R> List<R> reports(Map<TaskID, Manifest> manifests, TaskType type, int tasks, Class<R> kind) {
        List<R> reports = manifests.entrySet().stream()
                .filter(task -> task.getKey().getTaskType() == type)
                .map(Map.Entry::getValue)
                .sorted(Comparator.comparingInt(Manifest::place))
                .flatMap(manifest -> Stream.ofNullable(manifest.report()))
                .map(kind::cast)
                .toList();
        if (reports.size() != tasks) {
            throw new IllegalStateException("%d of %d %s tasks reported".formatted(reports.size(), tasks, type));
        }
        return reports;
    }

    @Override
    public synchronized void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        try (Scratch _ = scratch;
                Closeable _ = this::closeRegistered) {
            engine.close();
        } finally {
            OPEN.remove(this);
        }
    }

    private void closeRegistered() throws IOException {
        IOException failure = null;
        while (!registered.isEmpty()) {
            try {
                registered.pop().close();
            } catch (IOException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
