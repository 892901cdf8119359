package io.unskew.job;

import io.unskew.table.FileSlice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.mapreduce.v2.util.MRApps;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/** Submits jobs to YARN. */
final class YarnEngine implements Engine {
    private final Configuration conf;
    private final Progress progress;
    private final Credentials credentials = new Credentials();
    private final Set<YarnApplication> running = new HashSet<>();
    private @Nullable YarnClient client;
    private boolean closed;

    YarnEngine(Configuration conf, Progress progress) {
        this.conf = conf;
        this.progress = progress;
    }

    private synchronized YarnClient client() {
        if (client == null) {
            client = YarnClient.createYarnClient();
            client.init(new YarnConfiguration(conf));
            client.start();
        }
        return client;
    }

    @Override
    public Sizing sizing() {
        return Sizing.yarn(conf);
    }

    @Override
    public Path scratchRoot() throws IOException {
        String chosen = conf.get(Scratch.ROOT);
        return chosen != null
                ? new Path(chosen)
                : MRApps.getStagingAreaDir(
                        conf, UserGroupInformation.getCurrentUser().getShortUserName());
    }

    @Override
    public Map<TaskID, Manifest> run(JobSpec spec, Job job, Path folder) throws IOException, InterruptedException {
        Configuration settings = job.getConfiguration();
        sizing().apply(settings, spec, true);
        TaskJdk.apply(settings);
        job.setJarByClass(spec.mapper());
        // Tokens outlive the job, for the next one and for the commit, since a client under Oozie cannot get new ones.
        Settings.prefer(settings, MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
        // A reducer that starts early only holds a container: blocks are fetched far faster than they are made.
        Settings.prefer(settings, MRJobConfig.COMPLETED_MAPS_FOR_REDUCE_SLOWSTART, 0.8);
        FileExchange exchange = FileExchange.create(settings, folder, spec.work(), spec.cached());
        exchange.distribute(job);
        List<Split> splits = new ArrayList<>();
        for (Split split : spec.splits()) {
            splits.add(split.near(hosts(split)));
        }
        YarnApplication application = submit(spec, job, folder, splits);
        try {
            progress.note("%s is %s".formatted(spec.name(), application.id()));
            application.await(job, exchange, progress);
            return exchange.manifests();
        } finally {
            stop(application);
        }
    }

    /** Holds the lock, so that a signal finds either no job or one that it can kill. */
    private synchronized YarnApplication submit(JobSpec spec, Job job, Path folder, List<Split> splits)
            throws IOException, InterruptedException {
        if (closed) {
            throw Cluster.cancellation();
        }
        Path[] used = Stream.of(spec.touched(), spec.cached(), List.of(folder))
                .flatMap(List::stream)
                .toArray(Path[]::new);
        job.getCredentials().mergeAll(credentials);
        TokenCache.obtainTokensForNamenodes(job.getCredentials(), used, job.getConfiguration());
        job.getCredentials().getTokenMap().forEach(credentials::addToken);
        // The shuffle service reads map output as another user, by modes that Hadoop's own local file system sets.
        for (String key : List.of("fs.file.impl", "fs.file.impl.disable.cache")) {
            if (Settings.isPreferred(job.getConfiguration(), key)) {
                job.getConfiguration().unset(key);
            }
        }
        try {
            ScopedValue.where(SplitInputFormat.PLANNED, splits).call(() -> {
                job.submit();
                return job;
            });
        } catch (IOException | InterruptedException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IOException(e);
        }
        YarnApplication application = YarnApplication.of(client(), job);
        running.add(application);
        application.record(folder);
        return application;
    }

    /** The hosts that hold the start of the split's largest slice. */
    private List<String> hosts(Split split) throws IOException {
        Optional<FileSlice> largest = split.slices().stream().max(Comparator.comparingLong(FileSlice::length));
        if (largest.isEmpty()) {
            return List.of();
        }
        Path file = largest.get().file().path();
        BlockLocation[] blocks = file.getFileSystem(conf)
                .getFileBlockLocations(file, largest.get().start(), 1);
        return blocks.length == 0 ? List.of() : List.of(blocks[0].getHosts());
    }

    private synchronized void stop(YarnApplication application) throws IOException {
        if (running.remove(application)) {
            application.stop();
        }
    }

    @Override
    public void stopOrphan(Path folder) throws IOException {
        Optional<YarnApplication> orphan = YarnApplication.recorded(client(), conf, folder);
        if (orphan.isPresent()) {
            orphan.get().stop();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        try {
            for (YarnApplication application : List.copyOf(running)) {
                stop(application);
            }
        } finally {
            if (client != null) {
                client.stop();
            }
        }
    }
}
