package io.unskew.stage;

import io.unskew.data.UnskewException;
import io.unskew.table.BadRows;
import io.unskew.table.WrittenFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Applies the bad-row policy in one task, and writes the rows that are set aside, one to a line, as the file had them. */
final class BadRowLog implements BadRows, Closeable {
    private final Stage stage;
    private final Host host;
    private final List<WrittenFile> files = new ArrayList<>();
    private @Nullable FSDataOutputStream out;
    private long count;
    private String firstProblem = "";

    BadRowLog(Stage stage, Host host) {
        this.stage = stage;
        this.host = host;
    }

    @Override
    public boolean report(String problem, byte[] row) {
        if (stage.badRows() == Policy.FAIL) {
            throw new UnskewException(problem);
        }
        host.progress();
        firstProblem = count++ == 0 ? problem : firstProblem;
        if (count > stage.maxBadRows()) {
            throw Manifest.tooManyBadRows(count, firstProblem);
        }
        if (stage.badRows() == Policy.SKIP && stage.rejects() != null) {
            setAside(path(stage.rejects()), row);
        }
        return stage.badRows() == Policy.NULL;
    }

    private void setAside(Path path, byte[] row) {
        try {
            if (out == null) {
                out = path.getFileSystem(host.conf()).create(path);
            }
            out.write(row);
            out.write('\n');
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Path path(Path folder) {
        return new Path(folder, host.attempt() + "-rejected");
    }

    @Override
    public void close() throws IOException {
        if (out != null && stage.rejects() != null) {
            files.add(new WrittenFile(path(stage.rejects()), "", count, out.getPos()));
            out.close();
        }
    }

    long count() {
        return count;
    }

    String firstProblem() {
        return firstProblem;
    }

    List<WrittenFile> files() {
        return files;
    }
}
