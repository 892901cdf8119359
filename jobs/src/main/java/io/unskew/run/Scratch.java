package io.unskew.run;

import io.unskew.data.Schema;
import io.unskew.job.Cluster;
import io.unskew.plan.Dataset;
import io.unskew.shuffle.Sample;
import io.unskew.stage.Broadcasts;
import io.unskew.stage.Source;
import io.unskew.stage.Stage;
import io.unskew.table.DataFile;
import io.unskew.table.Destination;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import io.unskew.table.WrittenFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The folders in which a run keeps rows between its jobs. */
final class Scratch implements Closeable {
    private static final Storage BLOCKS = Storage.of(FormatKind.BLOCKS);

    private final Cluster cluster;
    private final List<DataFile> files = new ArrayList<>();
    private @Nullable Path root;
    private int folders;

    Scratch(Cluster cluster) {
        this.cluster = cluster;
    }

    Stage.Output newOutput(String name, Schema schema) throws IOException {
        if (root == null) {
            root = cluster.newScratch("rows");
        }
        Path folder = new Path(root, Integer.toString(folders++));
        return new Stage.Output(
                new Destination.Folder(
                        Table.of(name, folder, schema, BLOCKS), Destination.Mode.CREATE, List.of(), null),
                folder);
    }

    Dataset dataset(Stage.Output output, List<WrittenFile> written) {
        List<DataFile> listed = written.stream()
                .map(file -> new DataFile(file.path(), file.bytes(), 0, BLOCKS, List.of()))
                .toList();
        files.addAll(listed);
        Sample size = Sample.ofSize(
                (double) written.stream().mapToLong(WrittenFile::rows).sum(),
                (double) written.stream().mapToLong(WrittenFile::bytes).sum());
        return new Dataset(output.folder().table().name(), source(output), listed, size, false);
    }

    /** Stands for rows that an explained job would have written. Its one file, of no length, is never opened. */
    Dataset imagined(Stage.Output output, Sample size) {
        return new Dataset(
                output.folder().table().name(),
                source(output),
                List.of(new DataFile(output.staging(), 0, 0, BLOCKS, List.of())),
                size,
                true);
    }

    private static Source source(Stage.Output output) {
        return new Source.Scan(TableScan.all(output.folder().table()));
    }

    @Override
    public void close() throws IOException {
        Broadcasts.release(files);
        if (root != null) {
            root.getFileSystem(cluster.conf()).delete(root, true);
        }
    }
}
