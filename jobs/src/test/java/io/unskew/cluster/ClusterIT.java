package io.unskew.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ClusterIT {
    private static final Shop SHOP = new Shop();
    private static MiniCluster cluster;

    @BeforeAll
    static void start() throws IOException {
        cluster = new MiniCluster("cluster", new Configuration());
        SHOP.write(cluster, "/shop/orders", "/shop/customers");
    }

    @AfterAll
    static void stop() throws IOException {
        cluster.close();
    }

    @Test
    void aJoinFeedsATwoPhaseGroupBy() throws Exception {
        int before = cluster.applications().size();
        cluster.submit(
                        Shop.twoJobs("/two/a, b[1]%20"),
                        "--hot-keys",
                        "1",
                        "-Dmapreduce.reduce.shuffle.memory.limit.percent=0")
                .exits(0);

        assertThat(cluster.rows("/two/a, b[1]%20")).containsExactlyInAnyOrderElementsOf(SHOP.totals());
        assertThat(cluster.applications()).as("the join and both phases").hasSize(before + 3);
        cluster.assertNothingLeftIn("/two");
    }

    @Test
    void aMapSideJoinRunsOnAShippedRuntime() throws Exception {
        String runtime = cluster.home.resolve("runtime.tgz").toString();
        ProcessBuilder build = new ProcessBuilder("../scripts/build-runtime", runtime);
        build.environment().put("JAVA_HOME", MiniCluster.JDK);
        Launch.of(build).exits(0);

        // The nodes' own JDK is taken away, so that only the archive can work.
        cluster.submit(
                        Shop.join("/shipped"),
                        "--strategy",
                        "map",
                        "--task-jdk",
                        runtime,
                        "-Dmapreduce.map.env.JAVA_HOME=/nowhere",
                        "-Dyarn.app.mapreduce.am.env.JAVA_HOME=/nowhere")
                .exits(0);

        assertThat(cluster.rows("/shipped")).containsExactlyInAnyOrderElementsOf(SHOP.joined());
    }

    @Test
    void everyFormatWorksBehindHadoopsOlderLibraries() throws Exception {
        String script = """
                CREATE TABLE a STORED AS AVRO AS SELECT * FROM orders;
                CREATE TABLE p STORED AS PARQUET TBLPROPERTIES ('parquet.compression'='zstd') AS SELECT * FROM a;
                CREATE TABLE o STORED AS ORC AS SELECT * FROM p;
                CREATE TABLE t STORED AS TEXTFILE AS SELECT * FROM o;
                SELECT * FROM t WHERE get_json_object('{"a": 1}', '$.a') = '1'
                """;
        String declared = """
                CREATE EXTERNAL TABLE orders (id int, customer int, amount int) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
                LOCATION '/shop/orders' TBLPROPERTIES ('skip.header.line.count'='1');
                """;
        cluster.submit(List.of(
                        "sql",
                        "-Dmapreduce.framework.name=local",
                        "--warehouse",
                        "/formats",
                        "-e",
                        declared + script,
                        "--format",
                        "csv",
                        "--output",
                        "/formats-out",
                        "--report",
                        cluster.home.resolve("report.json").toString()))
                .exits(0);

        assertThat(cluster.rows("/formats-out")).containsExactlyInAnyOrderElementsOf(SHOP.orders());
    }

    @Test
    void aWrongJdkIsNamed() throws Exception {
        String wrong = MiniCluster.OLD_JDK.orElse("/nowhere");

        assertThat(cluster.submit(Shop.join("/wrong/out"), "--task-jdk", wrong).exits(1))
                .contains("--task-jdk " + wrong
                        + (MiniCluster.OLD_JDK.isPresent() ? " is older than Java 25" : " has no bin/java"));
        if (MiniCluster.OLD_JDK.isPresent()) {
            assertThat(cluster.runJar(wrong, Shop.join("/wrong/out")).exits(1))
                    .contains("is Java 17, and Unskew needs 25");
        }
        assertThat(cluster.fs.exists(new Path("/wrong/out"))).isFalse();
    }

    @Test
    void aTasksErrorReachesTheClientWithoutRetries() throws Exception {
        cluster.write("/bad/rows", "1\n2\nN/A\n");

        assertThat(cluster.submit(List.of("copy", "t=/bad/rows", "--schema", "t=id bigint", "--output", "/bad/out"))
                        .exits(1))
                .contains("/bad/rows", "'N/A'")
                .doesNotContain("\tat ");
        assertThat(cluster.applications().getLast().getFinalApplicationStatus())
                .isEqualTo(FinalApplicationStatus.KILLED);
        cluster.assertNothingLeftIn("/bad");
    }
}
