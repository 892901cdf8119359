package io.unskew.job;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A job's folder, which its client and its tasks all reach. The work is a file because job.xml can hold no control
 * character and expands {@code ${...}}. Manifests are files because a job has at most 120 counters.
 */
final class FileExchange implements Exchange {
    /** Encoded, like every path in a job's configuration. */
    private static final String FOLDER = "unskew.job.folder";

    private static final String LOCALIZED = "unskew.job.localized";
    private static final String WORK = "unskew-work";
    private static final String CACHED = "unskew-cached-";
    private static final String MANIFESTS = "manifests";
    private static final String ERRORS = "errors";

    private record Parcel(Serializable work, List<Path> cached) implements Serializable {}

    private final Configuration conf;
    private final Path folder;
    private @Nullable Parcel parcel;

    FileExchange(Configuration conf) {
        this.conf = conf;
        this.folder = new Path(java.net.URI.create(Objects.requireNonNull(conf.get(FOLDER), FOLDER)));
    }

    static FileExchange create(Configuration conf, Path folder, Serializable work, List<Path> cached)
            throws IOException {
        FileSystem fs = folder.getFileSystem(conf);
        conf.set(FOLDER, fs.makeQualified(folder).toUri().toASCIIString());
        Wire.write(conf, new Path(folder, WORK), new Parcel(work, cached));
        fs.mkdirs(new Path(folder, MANIFESTS));
        fs.mkdirs(new Path(folder, ERRORS));
        return new FileExchange(conf);
    }

    /** Has each node copy the work and the cached files once, in place of each task reading them. */
    void distribute(Job job) throws IOException {
        conf.setBoolean(LOCALIZED, true);
        cache(job, new Path(folder, WORK), WORK);
        List<Path> cached = parcel().cached();
        for (int index = 0; index < cached.size(); index++) {
            cache(job, cached.get(index), CACHED + index);
        }
    }

    private void cache(Job job, Path file, String link) throws IOException {
        FileSystem fs = file.getFileSystem(conf);
        fs.setReplication(file, (short) conf.getInt(Job.SUBMIT_REPLICATION, 10));
        job.addCacheFile(java.net.URI.create(fs.makeQualified(file).toUri().toASCIIString() + "#" + link));
    }

    private boolean inContainer() {
        return conf.getBoolean(LOCALIZED, false) && new File(WORK).exists();
    }

    private static Path link(String name) {
        return new Path(new File(name).getAbsoluteFile().toURI());
    }

    private Parcel parcel() throws IOException {
        if (parcel == null) {
            parcel = Wire.read(conf, inContainer() ? link(WORK) : new Path(folder, WORK), Parcel.class);
        }
        return parcel;
    }

    @Override
    public Configuration conf() {
        return conf;
    }

    @Override
    public Serializable work() throws IOException {
        return parcel().work();
    }

    @Override
    public Split split(Split given) {
        return given;
    }

    @Override
    public Path cached(Path original) throws IOException {
        int index = parcel().cached().indexOf(original);
        return index >= 0 && inContainer()
                ? link(CACHED + index)
                : original.getFileSystem(conf).makeQualified(original);
    }

    /** A container's working folder is on the node's data disks, and YARN removes it however the task ends. */
    @Override
    public java.nio.file.Path localRoot() {
        return inContainer()
                ? java.nio.file.Path.of("").toAbsolutePath()
                : java.nio.file.Path.of(folder.toUri().getPath());
    }

    /** YARN ends a cancelled task's process. */
    @Override
    public boolean cancelled() {
        return false;
    }

    @Override
    public void begin(TaskAttemptContext task) {}

    @Override
    public void end() {}

    /**
     * A finished mapper runs and commits again when its output is lost. Either attempt's manifest lists whole files
     * with the same rows, so it does not matter which of them has the task's name.
     */
    @Override
    public void commit(TaskAttemptID attempt, Manifest manifest) throws IOException {
        publish(new Path(new Path(folder, MANIFESTS), attempt.getTaskID().toString()), attempt.toString(), manifest);
    }

    @Override
    public void fail(String attempt, Throwable error) {
        try {
            publish(new Path(new Path(folder, ERRORS), attempt), attempt, TaskFailure.of(error));
        } catch (IOException e) {
            LoggerFactory.getLogger(FileExchange.class).warn("The client will get this task's error from YARN", e);
        }
    }

    private void publish(Path target, String attempt, Serializable value) throws IOException {
        Path draft = new Path(folder, attempt + "." + target.getParent().getName());
        FileSystem fs = folder.getFileSystem(conf);
        Wire.write(conf, draft, value);
        if (!fs.rename(draft, target) && !fs.exists(target)) {
            throw new IOException("cannot rename " + draft + " to " + target);
        }
    }

    Map<TaskID, Manifest> manifests() throws IOException {
        Map<TaskID, Manifest> manifests = new HashMap<>();
        for (FileStatus file : folder.getFileSystem(conf).listStatus(new Path(folder, MANIFESTS))) {
            manifests.put(TaskID.forName(file.getPath().getName()), Wire.read(conf, file.getPath(), Manifest.class));
        }
        return manifests;
    }

    /** Adds the failures that are not yet in the map, oldest first. */
    void collectFailures(SequencedMap<Path, TaskFailure> known) throws IOException {
        FileStatus[] files = folder.getFileSystem(conf).listStatus(new Path(folder, ERRORS));
        Arrays.sort(files, Comparator.comparingLong(FileStatus::getModificationTime));
        for (FileStatus file : files) {
            if (!known.containsKey(file.getPath())) {
                known.put(file.getPath(), Wire.read(conf, file.getPath(), TaskFailure.class));
            }
        }
    }
}
