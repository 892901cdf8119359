package io.unskew.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Map;
import java.util.Properties;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.oozie.action.hadoop.LauncherAM;
import org.apache.oozie.local.LocalOozie;
import org.apache.oozie.util.ClasspathUtils;

/** The real Oozie engine on a mini cluster, with the example of {@code scripts/oozie} deployed as its page says. */
final class OozieEngine implements AutoCloseable {
    static final String USER = System.getProperty("user.name");

    private static final String APPLICATION = "/apps/nightly";

    private final MiniCluster cluster;

    OozieEngine(MiniCluster cluster) throws Exception {
        this.cluster = cluster;
        java.nio.file.Path conf = cluster.home.resolve("oozie/conf");
        Files.createDirectories(conf.resolve("action-conf"));
        Files.copy(
                cluster.home.resolve("conf/core-site.xml"),
                Files.createDirectory(conf.resolve("hadoop-conf")).resolve("core-site.xml"));
        Configuration site = new Configuration(false);
        site.set("oozie.http.hostname", "localhost");
        site.set("oozie.service.JPAService.create.db.schema", "true");
        site.set("oozie.service.JPAService.jdbc.url", "jdbc:derby:memory:oozie;create=true");
        site.set("oozie.service.ActionCheckerService.action.check.interval", "2");
        site.set("oozie.service.ActionCheckerService.action.check.delay", "2");
        site.set(
                "oozie.service.ActionService.executor.classes",
                Stream.of("decision.Decision", "hadoop.Java", "hadoop.Shell")
                        .map(kind -> "org.apache.oozie.action." + kind + "ActionExecutor")
                        .collect(Collectors.joining(",")));
        try (OutputStream out = Files.newOutputStream(conf.resolve("oozie-site.xml"))) {
            site.writeXml(out);
        }
        System.setProperty("oozie.home.dir", conf.getParent().toString());
        System.setProperty("oozielocal.log", cluster.home.resolve("oozie.log").toString());
        System.setProperty(
                "derby.stream.error.file", cluster.home.resolve("derby.log").toString());
        ClasspathUtils.setUsingMiniYarnCluster(true);

        Path launcher = new Path(LauncherAM.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        cluster.fs.copyFromLocalFile(launcher, new Path("/user/" + USER + "/share/lib/oozie/launcher.jar"));
        cluster.fs.copyFromLocalFile(new Path(new File("../scripts/oozie").toURI()), new Path(APPLICATION));
        cluster.fs.copyFromLocalFile(new Path(MiniCluster.JAR.toUri()), new Path(APPLICATION + "/lib/unskew.jar"));
        if (MiniCluster.OLD_JDK.isEmpty()) {
            String source = "src/test/resources/oozie/LauncherSecurityManager.java";
            assertThat(ToolProvider.findFirst("javac")
                            .orElseThrow()
                            .run(System.out, System.err, "-proc:none", "-d", standIn(), source))
                    .isZero();
        }
        LocalOozie.start();
    }

    private String standIn() {
        return cluster.home.resolve("stand-in").toString();
    }

    /** The example's properties, with this cluster's addresses and JDKs. */
    Properties properties(String data) throws IOException {
        Properties properties = new Properties();
        try (InputStream in = Files.newInputStream(java.nio.file.Path.of("../scripts/oozie/job.properties"))) {
            properties.load(in);
        }
        String nameNode = cluster.fs.getUri().toString();
        properties.putAll(Map.of(
                "user.name",
                USER,
                "nameNode",
                nameNode,
                "resourceManager",
                cluster.conf.get("yarn.resourcemanager.address"),
                "application",
                nameNode + APPLICATION,
                "oozie.coord.application.path",
                nameNode + APPLICATION,
                "data",
                nameNode + data,
                "queue",
                OozieIT.QUEUE,
                "jdk",
                MiniCluster.JDK,
                "launcherJdk",
                MiniCluster.OLD_JDK.orElse(MiniCluster.JDK),
                "launcherOptions",
                MiniCluster.OLD_JDK.isPresent()
                        ? "-XX:TieredStopAtLevel=1"
                        : "-XX:TieredStopAtLevel=1 -Xbootclasspath/a:" + standIn()));
        return properties;
    }

    /** Starts the workflow alone, for one day. */
    String startWorkflow(Properties properties, String day) throws Exception {
        properties.put("oozie.wf.application.path", properties.remove("oozie.coord.application.path"));
        properties.put("day", day);
        return LocalOozie.getClient().run(properties);
    }

    @Override
    public void close() {
        LocalOozie.stop();
    }
}
