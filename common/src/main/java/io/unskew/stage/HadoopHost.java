package io.unskew.stage;

import io.unskew.data.Workspace;
import io.unskew.job.TaskSide;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A task attempt's view of Hadoop. */
record HadoopHost(TaskSide side) implements Host {
    @Override
    public Configuration conf() {
        return side.conf();
    }

    @Override
    public long memory() {
        return side.memory();
    }

    @Override
    public String attempt() {
        return side.attempt();
    }

    @Override
    public void progress() {
        side.progress();
    }

    @Override
    public void advance(long bytes) {
        side.advance(bytes);
    }

    @Override
    public Path cached(Path original) {
        return side.cached(original);
    }

    @Override
    public Workspace.Spill newSpill() throws IOException {
        java.nio.file.Path file = Files.createTempFile(side.localFolder(), "spill", "");
        return new Workspace.Spill() {
            @Override
            public OutputStream create() throws IOException {
                return side.protect(new BufferedOutputStream(Files.newOutputStream(file)));
            }

            @Override
            public InputStream open() throws IOException {
                return side.unprotect(new BufferedInputStream(Files.newInputStream(file)));
            }

            @Override
            public void delete() throws IOException {
                Files.deleteIfExists(file);
            }
        };
    }
}
