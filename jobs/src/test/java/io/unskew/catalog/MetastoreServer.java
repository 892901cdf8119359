package io.unskew.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** A real Hive 4 Metastore on Derby, in a JVM of its own, that listens on loopback. */
final class MetastoreServer implements AutoCloseable {
    private static final Duration START = Duration.ofMinutes(3);

    private final Process process;
    private final Path folder;
    private final int port;

    private MetastoreServer(Process process, Path folder, int port) {
        this.process = process;
        this.folder = folder;
        this.port = port;
    }

    static MetastoreServer start(Path folder, Map<String, String> settings, String... jvmOptions)
            throws IOException, InterruptedException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Configuration site = new Configuration(false);
        site.set("hive.metastore.uris", "thrift://localhost:" + port);
        site.set("metastore.thrift.bind.host", "127.0.0.1");
        site.set("metastore.warehouse.dir", folder.resolve("managed").toUri().toString());
        site.set(
                "metastore.warehouse.external.dir",
                folder.resolve("warehouse").toUri().toString());
        site.set("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
        site.set("datanucleus.schema.autoCreateAll", "true");
        site.set("metastore.schema.verification", "false");
        site.set("metastore.expression.proxy", "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy");
        site.set("metastore.task.threads.always", "org.apache.hadoop.hive.metastore.events.EventCleanerTask");
        site.set("metastore.housekeeping.threads.on", "false");
        site.set("metastore.catalog.servlet.port", "-1");
        site.set("metastore.properties.servlet.port", "-1");
        settings.forEach(site::set);
        for (String file : List.of("hive-site.xml", "core-site.xml")) {
            try (OutputStream out = Files.newOutputStream(folder.resolve(file))) {
                site.writeXml(out);
            }
        }
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
        command.addAll(List.of(jvmOptions));
        command.addAll(List.of(
                "-cp",
                folder + File.pathSeparator + classPath(),
                "org.apache.hadoop.hive.metastore.HiveMetaStore",
                "-p",
                Integer.toString(port)));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("server.log").toFile())
                .start();
        MetastoreServer server = new MetastoreServer(process, folder, port);
        server.awaitListening();
        return server;
    }

    String uri() {
        return "thrift://localhost:" + port;
    }

    /** The server's own settings, which is what its clients are usually given. */
    Path hiveSite() {
        return folder.resolve("hive-site.xml");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private void awaitListening() throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(START);
        while (process.isAlive() && Instant.now().isBefore(deadline)) {
            try (Socket _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return;
            } catch (IOException e) {
                Thread.sleep(200);
            }
        }
        close();
        throw new AssertionError("the Metastore did not start:\n" + Files.readString(folder.resolve("server.log")));
    }

    /** Hive's versions of Thrift, ORC, ANTLR and Jackson must not meet ours, so Maven resolves them apart. */
    private static String classPath() throws IOException, InterruptedException {
        Path pom = Path.of("src/test/metastore/pom.xml");
        Path resolved = Path.of("target/metastore.classpath").toAbsolutePath();
        if (!Files.exists(resolved)
                || Files.getLastModifiedTime(resolved).compareTo(Files.getLastModifiedTime(pom)) < 0) {
            Files.deleteIfExists(resolved);
            Process maven = new ProcessBuilder(
                            "mvn",
                            "-B",
                            "-q",
                            "-f",
                            pom.toString(),
                            "dependency:build-classpath",
                            "-Dmdep.outputFile=" + resolved)
                    .redirectErrorStream(true)
                    .start();
            String said = new String(maven.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(maven.waitFor()).as(said).isZero();
        }
        return Files.readString(resolved).strip();
    }
}
