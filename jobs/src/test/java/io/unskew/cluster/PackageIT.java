package io.unskew.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar, and the tarball as a user gets it: unpacked somewhere else, with only a JDK. */
class PackageIT {
    @TempDir
    static Path temp;

    private static Path link;

    @BeforeAll
    static void unpack() throws Exception {
        Path unpacked = Files.createDirectory(temp.resolve("with space"));
        try (Stream<Path> built = Files.list(Path.of("target"))) {
            Path tarball = built.filter(file -> file.toString().endsWith(".tar.gz"))
                    .findFirst()
                    .orElseThrow();
            Launch.of(new ProcessBuilder(
                            "tar", "-xzf", tarball.toString(), "--strip-components=1", "-C", unpacked.toString()))
                    .exits(0);
        }
        link = Files.createSymbolicLink(temp.resolve("unskew"), unpacked.resolve("scripts/unskew"));
        Files.writeString(temp.resolve("größe.csv"), "id,size\n1,große\n2,small\n");
        Files.writeString(temp.resolve("b.csv"), "id,name\n1,one\n");
        unskew("", "--help").exits(0);
    }

    private static Launch unskew(String options, String... args) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(Stream.of(link.toString()), Stream.of(args)).toList());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "PATH",
                        "/usr/bin:/bin",
                        "JAVA_HOME",
                        MiniCluster.JDK,
                        "UNSKEW_OPTS",
                        options + " -Djava.io.tmpdir=" + scratch()));
        return Launch.of(builder.directory(temp.toFile()));
    }

    private static Path scratch() throws IOException {
        return Files.createDirectories(temp.resolve("scratch"));
    }

    private static Launch join(String options) throws IOException {
        return unskew(options, "join", "a=gr*e.csv", "b.csv", "--using", "id", "--quiet");
    }

    @Test
    void theJarBundlesNothingOfHadoopOrOfWhatHadoopShips() throws IOException {
        try (JarFile jar = new JarFile(MiniCluster.JAR.toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
                    .noneMatch(
                            name -> name.matches(
                                    "(META-INF/versions/\\d+/)?(org/apache/(hadoop|avro|commons|log4j)|com/fasterxml|org/slf4j)/.*"));
            for (String name : List.of("cli/VersionCheck", "oozie/OozieMain")) {
                try (InputStream in = jar.getInputStream(jar.getEntry("io/unskew/" + name + ".class"))) {
                    assertThat(java.lang.classfile.ClassFile.of()
                                    .parse(in.readAllBytes())
                                    .majorVersion())
                            .isEqualTo(java.lang.classfile.ClassFile.JAVA_17_VERSION);
                }
            }
        }
    }

    @Test
    void runsAtOnceInOneFolderGiveOnlyRowsWhateverTheirJvmOptions() throws Exception {
        // With AOTMode=on the JVM fails unless it can use the cache. A heap of 40 GB cannot.
        String cache = "-XX:AOTMode=on";
        for (Launch run : List.of(join(cache + " -Xmx384m"), join("-Xmx40g -Xms64m"), join("-XX:+UseG1GC"))) {
            assertThat(run.exits(0)).isEqualTo("id\tsize\tname\n1\tgroße\tone\n");
        }
    }

    @Test
    void aSignalCleansUpAndTheNextRunCleansUpAfterAKill() throws Exception {
        Files.writeString(
                temp.resolve("n.csv"),
                IntStream.range(0, 200_000)
                        .mapToObj(n -> "1," + n + "\n")
                        .collect(Collectors.joining("", "k,n\n", "")));
        for (boolean outright : List.of(false, true)) {
            try (Launch run = unskew(
                    "", "join", "a=n.csv", "b=n.csv", "--on", "a.k = b.k AND a.n + b.n < 2", "--output", "pairs")) {
                run.awaitRunning("a job runs", () -> {
                    try (Stream<Path> files = Files.walk(scratch())) {
                        return files.anyMatch(file -> file.endsWith("job.xml"));
                    } catch (UncheckedIOException _) {
                        return false;
                    }
                });
                if (!outright) {
                    run.process().destroy();
                    run.exits(143);
                    assertThat(scratch()).isEmptyDirectory();
                    assertThat(temp).isDirectoryNotContaining("glob:**/{pairs,*_unskew*,.unskew*}");
                }
            }
        }
        assertThat(scratch()).isNotEmptyDirectory();

        join("").exits(0);

        assertThat(scratch()).isEmptyDirectory();
    }
}
