package io.unskew.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.commit.Owner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchTest {
    @TempDir
    java.nio.file.Path root;

    private java.nio.file.Path run(Owner owner, Duration untouched) throws IOException {
        java.nio.file.Path folder = Files.createDirectory(root.resolve(Scratch.name(owner)));
        Files.writeString(folder.resolve("data"), "rows");
        return Files.setLastModifiedTime(folder, FileTime.from(Instant.now().minus(untouched)));
    }

    @Test
    void onlyTheFoldersOfDeadRunsAreRemoved(@TempDir java.nio.file.Path elsewhere) throws IOException {
        Owner earlierWithOurPid = new Owner(Owner.SELF.machine(), Owner.SELF.pid(), "1");
        Owner remote = new Owner("otherhost", 1, "1");
        java.nio.file.Path deadHere = run(earlierWithOurPid, Duration.ZERO);
        java.nio.file.Path aliveHere = run(Owner.SELF, Duration.ofDays(1));
        java.nio.file.Path deadRemote = run(remote, Duration.ofHours(1));
        java.nio.file.Path aliveRemote = run(remote, Duration.ofMinutes(5));
        java.nio.file.Path linked = Files.writeString(elsewhere.resolve("kept"), "");
        Files.createSymbolicLink(root.resolve(Scratch.name(earlierWithOurPid)), elsewhere);
        Configuration conf = new Configuration();
        conf.set(Scratch.ROOT, root.toString());

        try (Cluster cluster = Cluster.connect(conf, Progress.SILENT)) {
            cluster.newScratch("any");
        }

        assertThat(List.of(deadHere, deadRemote)).noneMatch(Files::exists);
        assertThat(List.of(aliveHere, aliveRemote, linked)).allMatch(Files::exists);
    }
}
