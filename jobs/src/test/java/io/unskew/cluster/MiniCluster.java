package io.unskew.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** HDFS and YARN in this JVM. Clients and containers are processes, with Hadoop's jars and the packaged one. */
final class MiniCluster implements AutoCloseable {
    static final String JDK = System.getProperty("java.home");
    /** A JDK 17, where the build is given one. */
    static final Optional<String> OLD_JDK = Optional.ofNullable(System.getProperty("old.jdk"));

    static final java.nio.file.Path JAR = java.nio.file.Path.of(System.getProperty("unskew.jar", "target/unskew.jar"))
            .toAbsolutePath();
    static final String STAGING = "/staging";

    private static final List<String> QUICK_JVM = List.of("-Xmx400m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    final java.nio.file.Path home;
    final Configuration conf;
    final DistributedFileSystem fs;
    final YarnClient yarn = YarnClient.createYarnClient();
    final Map<String, String> clientEnvironment = new HashMap<>();

    private final List<String> jvm = new ArrayList<>(QUICK_JVM);
    private final MiniDFSCluster dfs;
    private final MiniMRYarnCluster mapReduce;

    MiniCluster(String name, Configuration base, String... jvmOptions) throws IOException {
        home = freshFolder(name);
        jvm.addAll(List.of(jvmOptions));
        // Hadoop and Oozie hand this property to containers as their class path.
        System.setProperty("java.class.path", hadoopClassPath());
        for (String daemon : List.of("yarn.resourcemanager", "yarn.nodemanager", "mapreduce.jobhistory")) {
            base.set(daemon + ".bind-host", "127.0.0.1");
            base.set(daemon + ".hostname", "localhost");
        }
        for (String key : List.of(
                "mapreduce.map.java.opts", "mapreduce.reduce.java.opts", "yarn.app.mapreduce.am.command-opts")) {
            base.set(key, String.join(" ", jvm));
        }
        base.setInt("yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms", 100);
        base.setInt("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 100);
        base.setInt("yarn.minicluster.yarn.nodemanager.resource.memory-mb", 16384);
        base.setInt("yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", 100);
        base.setInt("yarn.scheduler.capacity.maximum-am-resource-percent", 1);
        base.setInt("mapreduce.client.submit.file.replication", 1);
        base.setBoolean("mapreduce.map.speculative", false);
        base.setBoolean("mapreduce.reduce.speculative", false);
        base.set("yarn.app.mapreduce.am.staging-dir", STAGING);
        dfs = new MiniDFSCluster.Builder(base, home.resolve("dfs").toFile()).build();
        fs = dfs.getFileSystem();
        mapReduce = new MiniMRYarnCluster(name);
        mapReduce.init(base);
        mapReduce.start();
        conf = mapReduce.getConfig();
        yarn.init(conf);
        yarn.start();
        try (OutputStream out = Files.newOutputStream(
                Files.createDirectory(home.resolve("conf")).resolve("core-site.xml"))) {
            site().writeXml(out);
        }
        Files.copy(home.resolve("conf/core-site.xml"), home.resolve("conf/mapred-site.xml"));
        Files.copy(home.resolve("conf/core-site.xml"), home.resolve("conf/yarn-site.xml"));
        Files.copy(home.resolve("conf/core-site.xml"), home.resolve("conf/hdfs-site.xml"));
    }

    static java.nio.file.Path freshFolder(String name) throws IOException {
        java.nio.file.Path folder =
                java.nio.file.Path.of("target/clusters", name).toAbsolutePath();
        FileUtil.fullyDelete(folder.toFile());
        return Files.createDirectories(folder);
    }

    /** What an administrator would put in the site files: all that differs from the defaults. */
    Configuration site() {
        Configuration defaults = new JobConf();
        Configuration site = new Configuration(false);
        for (Map.Entry<String, String> setting : conf) {
            if (!setting.getValue().equals(defaults.getRaw(setting.getKey()))) {
                site.set(setting.getKey(), setting.getValue());
            }
        }
        return site;
    }

    /** Hadoop's own older libraries, then this JVM's class path less Unskew and whatever its jar bundles. */
    private static String hadoopClassPath() throws IOException {
        List<String> entries = new ArrayList<>();
        try (Stream<java.nio.file.Path> older = Files.list(java.nio.file.Path.of("target/hadoop-libraries"));
                JarFile packaged = new JarFile(JAR.toFile())) {
            older.forEach(jar -> entries.add(jar.toAbsolutePath().toString()));
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                if (entry.endsWith("test-classes") || (entry.endsWith(".jar") && !isBundled(entry, packaged))) {
                    entries.add(entry);
                }
            }
        }
        return String.join(File.pathSeparator, entries);
    }

    private static boolean isBundled(String jar, JarFile packaged) throws IOException {
        try (JarFile file = new JarFile(jar)) {
            List<String> classes = file.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class"))
                    .toList();
            return classes.stream()
                                    .filter(name -> packaged.getEntry(name) != null)
                                    .count()
                            * 2
                    > classes.size();
        }
    }

    /** As {@code hadoop jar unskew.jar} does it. */
    Launch runJar(String jdk, List<String> args) throws IOException {
        List<String> command = new ArrayList<>(List.of(jdk + "/bin/java"));
        command.addAll(jvm);
        // A killed RunJar leaves the jar unpacked.
        command.add("-Djava.io.tmpdir=" + home);
        command.addAll(
                List.of("-cp", home.resolve("conf") + File.pathSeparator + System.getProperty("java.class.path")));
        command.addAll(List.of("org.apache.hadoop.util.RunJar", JAR.toString()));
        command.addAll(args);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(clientEnvironment);
        builder.environment().put("HADOOP_CLIENT_SKIP_UNJAR", "true");
        return Launch.of(builder);
    }

    /** Tasks get this JVM's JDK unless the arguments name another. */
    Launch submit(List<String> args, String... more) throws IOException {
        List<String> all =
                Stream.concat(args.stream(), Stream.of(more)).collect(Collectors.toCollection(ArrayList::new));
        if (!all.contains("--task-jdk")) {
            all.addAll(List.of("--task-jdk", JDK));
        }
        return runJar(JDK, all);
    }

    void write(String file, String text) throws IOException {
        try (OutputStream out = fs.create(new Path(file))) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }

    /** The lines of a folder of CSV files, less their headers. */
    List<String> rows(String folder) throws IOException {
        List<String> rows = new ArrayList<>();
        for (FileStatus file :
                fs.listStatus(new Path(folder), path -> !path.getName().matches("[._].*"))) {
            try (InputStream in = fs.open(file.getPath())) {
                new String(in.readAllBytes(), StandardCharsets.UTF_8)
                        .lines()
                        .skip(1)
                        .forEach(rows::add);
            }
        }
        return rows;
    }

    /** Every file and folder below this one, by its path. */
    Map<String, FileStatus> tree(String folder) throws IOException {
        Map<String, FileStatus> tree = new TreeMap<>();
        for (FileStatus entry : fs.listStatus(new Path(folder))) {
            String path = entry.getPath().toUri().getPath();
            tree.put(path, entry);
            if (entry.isDirectory()) {
                tree.putAll(tree(path));
            }
        }
        return tree;
    }

    void assertNothingLeftIn(String folder) throws IOException {
        assertThat(tree(STAGING).keySet()).noneMatch(path -> path.contains("unskew-run-"));
        assertThat(tree(folder).keySet()).noneMatch(path -> path.contains("unskew"));
    }

    List<String> logFolders() {
        return mapReduce.getNodeManager(0).getNMContext().getLocalDirsHandler().getLogDirs();
    }

    /** Oldest first. */
    List<ApplicationReport> applications() throws IOException, YarnException {
        return yarn.getApplications().stream()
                .sorted(Comparator.comparing(ApplicationReport::getApplicationId))
                .toList();
    }

    /** Hadoop takes a quarter of a minute to stop its daemons, which end with this JVM anyway. Containers do not. */
    @Override
    public void close() throws IOException {
        mapReduce.getNodeManager(0).stop();
        yarn.close();
    }
}
