package io.unskew.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Times the reference skew join on the mini cluster, with two tasks at once. {@code benchmarks/run yarn} calls it. */
final class YarnBenchmark {
    private YarnBenchmark() {}

    /** @param args the folder of the reference data, and the file that declares its tables */
    static void main(String[] args) throws Exception {
        // The mini cluster's daemons would keep this JVM alive after a failure.
        Thread.currentThread().setUncaughtExceptionHandler((_, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        Configuration conf = new Configuration();
        conf.setInt("mapreduce.map.memory.mb", 6144);
        conf.setInt("mapreduce.reduce.memory.mb", 6144);
        conf.setInt("yarn.scheduler.maximum-allocation-mb", 8192);
        conf.setInt("mapreduce.job.reduce.slowstart.completedmaps", 1);
        try (MiniCluster cluster = new MiniCluster("benchmark", conf, "-Xmx2g", "-XX:TieredStopAtLevel=4")) {
            for (String table : List.of("log", "users")) {
                cluster.fs.copyFromLocalFile(new Path(args[0], "text/" + table), new Path("/data/text/" + table));
            }
            time(cluster, args[1], "default");
            time(cluster, args[1], "8 reducers, --skew auto", "--strategy=shuffle", "--reducers=8", "--skew=auto");
            time(cluster, args[1], "8 reducers, --skew off", "--strategy=shuffle", "--reducers=8", "--skew=off");
        }
        System.exit(0);
    }

    private static void time(MiniCluster cluster, String ddl, String name, String... options) throws Exception {
        File report = cluster.home.resolve("report.json").toFile();
        List<String> join = List.of(
                "join",
                "l=log",
                "u=users",
                "--on=l.user_id = u.user_id",
                "--type=left",
                "--select=l.user_id, l.url, l.amount, u.name, u.school",
                "--ddl=" + ddl,
                "--define=data=/data",
                "--output=/joined",
                "--overwrite",
                "--report=" + report);
        long start = System.nanoTime();
        cluster.submit(join, options).exits(0);
        double seconds = (System.nanoTime() - start) / 1e9;
        JsonNode jobs = new ObjectMapper().readTree(report).path("jobs");
        LongSummaryStatistics millis = new LongSummaryStatistics();
        jobs.forEach(job -> job.path("reducerMillis").forEach(time -> millis.accept(time.asLong())));
        System.out.printf(
                "%-24s %5.1f s, %d jobs, %d reducers: slowest %d ms, mean %.0f ms%n",
                name, seconds, jobs.size(), millis.getCount(), Math.max(0, millis.getMax()), millis.getAverage());
    }
}
