package io.unskew.job;

import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Gives the application master and the tasks Java 25, on a cluster whose daemons may run an older one. */
final class TaskJdk {
    private static final String LINK = "unskew-jdk";
    /** An older JVM refuses this flag on standard error, which YARN reports. A class-version error it would not. */
    private static final String PROBE = "UseCompactObjectHeaders";

    private static final String FLAGS =
            " -XX:+" + PROBE + " --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow";
    private static final List<String> REFUSALS =
            List.of(PROBE + "'", "Unrecognized option: --", "UnsupportedClassVersionError");

    private TaskJdk() {}

    static void apply(Configuration job) throws IOException {
        job.set(MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, job.get(MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, "") + FLAGS);
        for (String key : List.of(MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS, MRJobConfig.MAPRED_REDUCE_ADMIN_JAVA_OPTS)) {
            job.set(key, job.get(key, MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS) + FLAGS);
        }
        String jdk = job.getTrimmed(Cluster.TASK_JDK, "");
        if (jdk.isEmpty()) {
            return;
        }
        String home = jdk;
        if (Stream.of(".tgz", ".tar.gz", ".tar", ".zip").anyMatch(jdk::endsWith)) {
            ship(job, new Path(jdk));
            home = "./" + LINK;
        } else if (!jdk.startsWith("/") && !jdk.startsWith("./")) {
            throw new UsageException(
                    "--task-jdk %s is neither an absolute path on the cluster's nodes nor a .tgz archive. scripts/build-runtime makes one."
                            .formatted(jdk));
        }
        for (String key : List.of(MRJobConfig.MR_AM_ENV, JobConf.MAPRED_MAP_TASK_ENV, JobConf.MAPRED_REDUCE_TASK_ENV)) {
            job.set(key + ".JAVA_HOME", home);
        }
    }

    /** As with {@code -archives}, a bare path is local and is uploaded with each job, and a URI is used in place. */
    private static void ship(Configuration job, Path archive) throws IOException {
        FileSystem fs = archive.toUri().getScheme() == null ? FileSystem.getLocal(job) : archive.getFileSystem(job);
        if (!fs.exists(archive)) {
            throw new UnskewException(
                    "--task-jdk %s does not exist. scripts/build-runtime makes such an archive.".formatted(archive));
        }
        List<String> archives = new ArrayList<>(job.getStringCollection("tmparchives"));
        archives.add(fs.makeQualified(archive).toUri().toASCIIString() + "#" + LINK);
        job.set("tmparchives", String.join(",", archives));
    }

    /** The message for a container that failed for want of Java 25, if that is what its diagnostics show. */
    static Optional<String> explain(Configuration job, String diagnostics) {
        boolean missing = diagnostics.contains("/bin/java: No such file");
        if (!missing && REFUSALS.stream().noneMatch(diagnostics::contains)) {
            return Optional.empty();
        }
        String jdk = job.getTrimmed(Cluster.TASK_JDK, "");
        return Optional.of(
                "%s %s. Tasks need Java 25: give --task-jdk the path of a JDK 25 that every node has, or an archive from scripts/build-runtime."
                        .formatted(
                                jdk.isEmpty() ? "the JDK of the cluster's nodes" : "--task-jdk " + jdk,
                                missing ? "has no bin/java on a node" : "is older than Java 25"));
    }
}
