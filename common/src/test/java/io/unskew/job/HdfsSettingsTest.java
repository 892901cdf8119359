package io.unskew.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HdfsSettingsTest {
    private static final String CLOSING = "dfs.client.block.write.locateFollowingBlock.";

    @ParameterizedTest
    @CsvSource({"dfs.replication, 7", CLOSING + "retries, 400"})
    void theSiteFileCountsWithoutMapReducesAndItsPatienceIsKept(String key, int firstDelay, @TempDir Path folder)
            throws IOException {
        Files.writeString(
                folder.resolve("hdfs-site.xml"),
                "<configuration><property><name>%s</name><value>9</value></property></configuration>".formatted(key));
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            Configuration conf = new Configuration();
            conf.setClassLoader(loader);
            try (Cluster cluster = Cluster.connect(conf, Progress.SILENT)) {
                assertThat(cluster.conf().get(key)).isEqualTo("9");
                assertThat(cluster.conf().getInt(CLOSING + "initial.delay.ms", 400))
                        .isEqualTo(firstDelay);
            }
        }
    }
}
