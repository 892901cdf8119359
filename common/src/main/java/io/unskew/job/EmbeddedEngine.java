package io.unskew.job;

import io.unskew.data.UnskewException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.split.JobSplitWriter;

/**
 * Runs jobs on Hadoop's {@link LocalJobRunner}. It writes the job's files itself, since {@code Job.submit} also looks
 * up the host in DNS, makes a shuffle key and loads the YARN client, and a local job needs none of those.
 */
final class EmbeddedEngine implements Engine {
    private static final Duration TICK = Duration.ofMillis(100);

    private final Configuration conf;
    private final Progress progress;
    private final Set<MemoryExchange> running = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    EmbeddedEngine(Configuration conf, Progress progress) {
        this.conf = conf;
        this.progress = progress;
    }

    @Override
    public Sizing sizing() {
        return Sizing.embedded(
                conf, Runtime.getRuntime().maxMemory(), Runtime.getRuntime().availableProcessors());
    }

    @Override
    public Path scratchRoot() {
        String root = Settings.isChosen(conf, MRConfig.LOCAL_DIR)
                ? conf.getTrimmedStrings(MRConfig.LOCAL_DIR)[0]
                : System.getProperty("java.io.tmpdir");
        return new Path(
                "file",
                null,
                new java.io.File(new Path(conf.get(Scratch.ROOT, root)).toUri().getPath()).getAbsolutePath());
    }

    @Override
    public Map<TaskID, Manifest> run(JobSpec spec, Job job, Path folder) throws IOException, InterruptedException {
        JobID id = new JobID("local" + Long.toString(ThreadLocalRandom.current().nextLong(1L << 40), 36), 1);
        java.nio.file.Path local = java.nio.file.Path.of(folder.toUri().getPath());
        try (MemoryExchange exchange = new MemoryExchange(id.toString(), spec, job.getConfiguration(), local)) {
            running.add(exchange);
            try {
                if (closed) {
                    throw Cluster.cancellation();
                }
                execute(spec, id, configure(spec, id, job.getConfiguration(), folder), folder, exchange);
                return exchange.manifests();
            } finally {
                running.remove(exchange);
            }
        }
    }

    /** The local runner writes, parses and copies its configuration many times, so it gets none of Hadoop's defaults. */
    private JobConf configure(JobSpec spec, JobID id, Configuration full, Path folder) {
        Sizing sizing = sizing();
        sizing.apply(full, spec, Settings.isChosen(full, MRConfig.SHUFFLE_CONSUMER_PLUGIN));
        JobConf job = new JobConf(
                Settings.detach(full, key -> Settings.isChosen(full, key) || Settings.isPreferred(full, key)));
        job.set(MemoryExchange.ID, id.toString());
        job.set(MRConfig.LOCAL_DIR, folder.toUri().getPath());
        job.set(CommonConfigurationKeysPublic.FS_DEFAULT_NAME_KEY, "file:///");
        job.setWorkingDirectory(folder);
        job.setNumMapTasks(spec.splits().size());
        job.setUseNewMapper(true);
        job.setUseNewReducer(true);
        Settings.prefer(job, LocalJobRunner.LOCAL_MAX_MAPS, sizing.slots());
        Settings.prefer(job, LocalJobRunner.LOCAL_MAX_REDUCES, sizing.slots());
        Settings.prefer(job, MRConfig.SHUFFLE_CONSUMER_PLUGIN, DirectShuffle.class.getName());
        Settings.prefer(job, MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, GuardedSortBuffer.class.getName());
        Settings.prefer(job, MRConfig.RESOURCE_CALCULATOR_PROCESS_TREE, UnmeteredProcess.class.getName());
        Settings.prefer(job, MRConfig.MAPRED_IFILE_READAHEAD, false);
        Settings.prefer(job, MRJobConfig.SPLIT_METAINFO_MAXSIZE, -1);
        return job;
    }

    private void execute(JobSpec spec, JobID id, JobConf job, Path folder, MemoryExchange exchange)
            throws IOException, InterruptedException {
        Path submitted = new Path(folder, "submitted");
        FileSystem fs = FileSystem.getLocal(job);
        Split[] places = spec.splits().stream()
                .sorted(Comparator.comparingLong(Split::getLength).reversed())
                .map(split -> new Split().numbered(split.index()))
                .toArray(Split[]::new);
        JobSplitWriter.createSplitFiles(submitted, job, fs, places);
        try (OutputStream out = fs.create(JobSubmissionFiles.getJobConfPath(submitted))) {
            job.writeXml(out);
        }
        LocalJobRunner runner = LeanHadoop.call(() -> new LocalJobRunner((Configuration) job));
        JobStatus status = LeanHadoop.call(() -> runner.submitJob(id, submitted.toString(), job.getCredentials()));
        try {
            while (!exchange.awaitOutcome(TICK)) {
                progress.advance(exchange.progress());
            }
        } catch (InterruptedException | RuntimeException e) {
            exchange.fail("client", e);
        }
        if (exchange.cancelled()) {
            // Left alone, the local runner would run all the remaining tasks.
            runner.killJob(id);
        }
        exchange.join();
        switch (exchange.firstError()) {
            case null -> {}
            case IOException e -> throw e;
            case InterruptedException e -> throw e;
            case RuntimeException e -> throw e;
            case FSError e -> throw new IOException(e.getMessage(), e);
            case Error e -> throw e;
            case Throwable e -> throw new IOException(e);
        }
        if (status.getState() != JobStatus.State.SUCCEEDED) {
            throw new UnskewException("the job '%s' failed inside Hadoop. Run it with --verbose for Hadoop's log."
                    .formatted(spec.name()));
        }
    }

    /** An embedded job dies with its process. */
    @Override
    public void stopOrphan(Path folder) {}

    @Override
    public void close() {
        closed = true;
        for (MemoryExchange exchange : running) {
            exchange.fail("client", Cluster.cancellation());
            exchange.join();
        }
    }
}
