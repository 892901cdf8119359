package io.unskew.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.cluster.HoldingFileSystem.Gate;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Each fault ends with exact rows, or with a clear error and the old output whole. */
class FaultIT {
    private static final Shop SHOP = new Shop();
    private static final String OLD_ROW = "0,0,old";
    private static MiniCluster cluster;

    @TempDir
    java.nio.file.Path temp;

    private String folder;
    private String output;
    private Gate gate;

    @BeforeAll
    static void start() throws IOException {
        cluster = new MiniCluster("faults", new Configuration());
        SHOP.write(cluster, "/shop/orders", "/shop/customers");
    }

    @AfterAll
    static void stop() throws IOException {
        cluster.close();
    }

    @BeforeEach
    void writeOldOutput(TestInfo test) throws IOException {
        folder = "/" + test.getTestMethod().orElseThrow().getName();
        output = folder + "/out";
        cluster.write(output + "/part-00000.csv", "order_id,amount,country\n" + OLD_ROW + "\n");
        cluster.write(output + "/_SUCCESS", "");
        gate = new Gate(temp, "r_000001_0");
    }

    private List<String> join() {
        return Stream.concat(
                        Shop.join(output).stream(),
                        Stream.of("--overwrite", "--strategy", "shuffle", "--reducers", "2", "--hot-keys", "1"))
                .toList();
    }

    /** Returns once the second reducer has written its file, and has not committed. */
    private Launch heldJoin(String... more) throws Exception {
        Launch run = cluster.submit(gate.before(join()), more);
        run.awaitRunning("a reducer is held", gate::isHolding);
        return run;
    }

    private static ApplicationReport report(ApplicationId id) throws Exception {
        return cluster.yarn.getApplicationReport(id);
    }

    private static ApplicationId latest() throws Exception {
        return cluster.applications().getLast().getApplicationId();
    }

    private void assertRows(List<String> expected) throws IOException {
        assertThat(cluster.rows(output)).containsExactlyInAnyOrderElementsOf(expected);
        cluster.assertNothingLeftIn(folder);
    }

    @Test
    void aMapperRerunsAfterOneReducerHasFetchedAndTheOtherFails() throws Exception {
        try (Launch run = heldJoin()) {
            Job job = new org.apache.hadoop.mapreduce.Cluster(cluster.conf).getJob(TypeConverter.fromYarn(latest()));
            run.awaitRunning("the first reducer ends", () -> succeeded(job, TaskType.REDUCE, 0));
            job.killTask(attempt(job, TaskType.MAP, 0));
            run.awaitRunning("the mapper has run again", () -> succeeded(job, TaskType.MAP, 1));
            gate.open("the reducer's disk broke");
            run.exits(0);
        }
        assertRows(SHOP.joined());
    }

    private static TaskAttemptID attempt(Job job, TaskType type, int number) {
        return new TaskAttemptID(new TaskID(job.getJobID(), type, 0), number);
    }

    private static boolean succeeded(Job job, TaskType type, int number) throws Exception {
        return Stream.of(job.getTaskReports(type))
                .anyMatch(task -> attempt(job, type, number)
                        .toString()
                        .equals(String.valueOf(task.getSuccessfulTaskAttemptId())));
    }

    @Test
    void aSpeculativeAttemptWinsAndTheLosersFileIsLeftOut() throws Exception {
        // The gate never opens, so only a second attempt can finish the job.
        heldJoin(
                        "-Dmapreduce.reduce.speculative=true",
                        "-Dyarn.app.mapreduce.am.job.task.estimator.class=" + EagerEstimator.class.getName())
                .exits(0);
        assertRows(SHOP.joined());
    }

    @Test
    void aKilledApplicationMasterIsReplaced() throws Exception {
        try (Launch run = heldJoin()) {
            cluster.yarn.failApplicationAttempt(report(latest()).getCurrentApplicationAttemptId());
            run.exits(0);
        }
        assertThat(report(latest()).getCurrentApplicationAttemptId().getAttemptId())
                .isEqualTo(2);
        assertRows(SHOP.joined());
    }

    @Test
    void aFullQuotaIsNamed() throws Exception {
        cluster.fs.setQuota(new Path(folder), HdfsConstants.QUOTA_DONT_SET, 1000);

        assertThat(cluster.submit(join(), "-Dmapreduce.reduce.maxattempts=1").exits(1))
                .containsIgnoringCase("quota")
                .doesNotContain("\tat ");
        assertRows(List.of(OLD_ROW));
    }

    @Test
    void ofTwoRunsForOneOutputTheSecondIsRefusedAndSigtermCleansUpTheFirst() throws Exception {
        try (Launch first = heldJoin()) {
            assertThat(cluster.submit(join()).exits(1)).contains("another run");

            first.process().destroy();
            first.exits(143);
        }
        assertThat(report(latest()).getYarnApplicationState()).isEqualTo(YarnApplicationState.KILLED);
        assertRows(List.of(OLD_ROW));
    }

    @Test
    void theNextRunStopsAndRemovesWhatAKilledClientLeft() throws Exception {
        heldJoin().close();
        ApplicationId orphan = latest();
        assertThat(report(orphan).getYarnApplicationState()).isEqualTo(YarnApplicationState.RUNNING);
        assertThat(cluster.rows(output)).containsExactly(OLD_ROW);

        cluster.submit(Shop.join(output), "--overwrite").exits(0);

        assertThat(report(orphan).getYarnApplicationState()).isEqualTo(YarnApplicationState.KILLED);
        assertRows(SHOP.joined());
    }

    @Test
    void aLongCrossProductOutlastsAFiveSecondTaskTimeout() throws Exception {
        int rows = 30_000;
        cluster.write(
                folder + "/n.csv",
                IntStream.range(0, rows).mapToObj(n -> "1," + n + "\n").collect(Collectors.joining("", "k,n\n", "")));

        // Nearly a billion pairs, of which the condition lets a handful through: the task writes next to nothing.
        cluster.submit(
                        List.of(
                                "join",
                                "a=" + folder + "/n.csv",
                                "b=" + folder + "/n.csv",
                                "--on",
                                "a.k = b.k AND a.n + b.n < 2",
                                "--select",
                                "a.n AS x, b.n AS y",
                                "--strategy",
                                "shuffle",
                                "--reducers",
                                "1",
                                "--output",
                                folder + "/pairs"),
                        "-Dmapreduce.task.timeout=5000",
                        "-Dmapreduce.task.progress-report.interval=500",
                        "-Dmapreduce.task.timeout.check-interval-ms=500",
                        "-Dmapreduce.reduce.maxattempts=1")
                .exits(0);

        assertThat(cluster.rows(folder + "/pairs")).containsExactlyInAnyOrder("0,0", "0,1", "1,0");
    }
}
