package io.unskew.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.oozie.client.CoordinatorAction;
import org.apache.oozie.client.OozieClient;
import org.apache.oozie.client.WorkflowAction;
import org.apache.oozie.client.WorkflowJob;
import org.apache.oozie.local.LocalOozie;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs the very files of {@code scripts/oozie}. */
class OozieIT {
    static final String QUEUE = "nightly";

    private static final String DAY = "2020-03-01";
    private static final Shop SHOP = new Shop();
    private static MiniCluster cluster;
    private static OozieEngine oozie;

    @BeforeAll
    static void start() throws Exception {
        Configuration conf = new Configuration();
        conf.set("hadoop.proxyuser." + OozieEngine.USER + ".hosts", "*");
        conf.set("hadoop.proxyuser." + OozieEngine.USER + ".groups", "*");
        conf.set("yarn.scheduler.capacity.root.queues", "default," + QUEUE);
        conf.setInt("yarn.scheduler.capacity.root.default.capacity", 1);
        conf.setInt("yarn.scheduler.capacity.root." + QUEUE + ".capacity", 99);
        cluster = new MiniCluster("oozie", conf);
        oozie = new OozieEngine(cluster);
    }

    @AfterAll
    static void stop() throws IOException {
        try (MiniCluster _ = cluster) {
            oozie.close();
        }
    }

    private static void writeShop(String data) throws IOException {
        SHOP.write(cluster, data + "/orders/ds=" + DAY, data + "/customers");
        cluster.write(data + "/orders/ds=" + DAY + "/_SUCCESS", "");
    }

    private static WorkflowJob ended(String id) throws Exception {
        Launch.await(
                "the workflow ends", () -> LocalOozie.getClient().getJobInfo(id).getEndTime() != null);
        return LocalOozie.getClient().getJobInfo(id);
    }

    private static WorkflowAction action(WorkflowJob workflow, String name) {
        return workflow.getActions().stream()
                .filter(action -> action.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Properties captured(WorkflowJob workflow, String name) throws IOException {
        Properties captured = new Properties();
        captured.load(new StringReader(action(workflow, name).getData()));
        return captured;
    }

    private static void assertSucceeded(WorkflowJob workflow) {
        assertThat(workflow.getStatus())
                .as(
                        "%s",
                        workflow.getActions().stream()
                                .map(WorkflowAction::getErrorMessage)
                                .toList())
                .isEqualTo(WorkflowJob.Status.SUCCEEDED);
    }

    private static List<ApplicationReport> jobsAfter(int earlier) throws Exception {
        return cluster.applications().stream()
                .skip(earlier)
                .filter(application -> application.getApplicationType().equals("MAPREDUCE"))
                .toList();
    }

    @Test
    void theCoordinatorJoinsGroupsAndMergesADay() throws Exception {
        writeShop("/daily");
        int earlier = cluster.applications().size();
        Properties properties = oozie.properties("/daily");
        properties.putAll(Map.of("start", DAY + "T02:00Z", "end", DAY + "T03:00Z"));
        OozieClient coordinators = LocalOozie.getCoordClient();
        String id = coordinators.run(properties);
        Callable<List<String>> started = () -> coordinators.getCoordJobInfo(id).getActions().stream()
                .map(CoordinatorAction::getExternalId)
                .filter(Objects::nonNull)
                .toList();
        Launch.await("the day's workflow starts", () -> !started.call().isEmpty());

        WorkflowJob workflow = ended(started.call().getFirst());

        assertSucceeded(workflow);
        assertThat(cluster.rows("/daily/sales/ds=" + DAY)).containsExactlyInAnyOrderElementsOf(SHOP.joined());
        assertThat(cluster.rows("/daily/totals/ds=" + DAY)).containsExactlyInAnyOrderElementsOf(SHOP.totals());
        assertThat(cluster.rows("/daily/orders/ds=" + DAY)).containsExactlyInAnyOrderElementsOf(SHOP.orders());
        assertThat(cluster.tree("/daily/orders").keySet())
                .filteredOn(path -> path.endsWith(".csv"))
                .hasSize(1);
        assertThat(captured(workflow, "join"))
                .containsEntry("rows", "" + SHOP.joined().size())
                .containsEntry("files", "1");
        assertThat(captured(workflow, "join").getProperty("output")).startsWith(cluster.fs.getUri() + "/daily/sales");
        assertThat(captured(workflow, "group"))
                .containsEntry("rows", "" + SHOP.totals().size());
        assertThat(jobsAfter(earlier)).hasSizeGreaterThanOrEqualTo(3).allSatisfy(job -> {
            assertThat(job.getQueue()).endsWith(QUEUE);
            assertThat(job.getApplicationTags()).anyMatch(tag -> tag.startsWith("oozie-"));
        });
    }

    @Test
    void aFailureReachesOozieWithItsCause() throws Exception {
        WorkflowJob workflow = ended(oozie.startWorkflow(oozie.properties("/missing"), DAY));

        assertThat(workflow.getStatus()).isEqualTo(WorkflowJob.Status.KILLED);
        assertThat(action(workflow, "failed").getErrorMessage()).contains("join: ", "unskew: ", "/missing/orders");
    }

    @Test
    void killingTheWorkflowKillsItsJobAndARerunDoublesNothing() throws Exception {
        writeShop("/rerun");
        // As if an earlier attempt had committed, and died before it could tell Oozie.
        cluster.write(
                "/rerun/sales/ds=" + DAY + "/part-00000.csv",
                "order_id,amount,country\n" + String.join("\n", SHOP.joined()) + "\n");
        int earlier = cluster.applications().size();
        Properties properties = oozie.properties("/rerun");
        String id = oozie.startWorkflow(properties, DAY);
        Launch.await("the join is submitted", () -> !jobsAfter(earlier).isEmpty());

        LocalOozie.getClient().kill(id);

        Launch.await("the job ends", () -> jobsAfter(earlier).getFirst().getFinishTime() > 0);
        assertThat(jobsAfter(earlier).getFirst().getYarnApplicationState()).isEqualTo(YarnApplicationState.KILLED);
        Launch.await(
                "the action is killed",
                () -> "KILLED".equals(action(ended(id), "join").getExternalStatus()));

        properties.put(OozieClient.RERUN_FAIL_NODES, "true");
        LocalOozie.getClient().reRun(id, properties);
        Launch.await(
                "the join has run again",
                () -> LocalOozie.getClient().getJobInfo(id).getActions().stream()
                        .anyMatch(action -> action.getName().equals("join") && action.getTransition() != null));
        LocalOozie.getClient().kill(id);

        assertThat(action(ended(id), "join").getStatus()).isEqualTo(WorkflowAction.Status.OK);
        assertThat(cluster.rows("/rerun/sales/ds=" + DAY)).containsExactlyInAnyOrderElementsOf(SHOP.joined());
        cluster.assertNothingLeftIn("/rerun/sales");
    }
}
