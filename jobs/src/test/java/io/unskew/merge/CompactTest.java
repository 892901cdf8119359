package io.unskew.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.job.Cluster;
import io.unskew.job.Progress;
import io.unskew.table.Destination;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.WrittenFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactTest {
    @TempDir
    java.nio.file.Path staging;

    private WrittenFile stage(String folder, String row) throws IOException {
        java.nio.file.Path file = Files.writeString(staging.resolve(row), row + "\n");
        return new WrittenFile(new Path(file.toUri()), folder, 1, Files.size(file));
    }

    private List<String> compact(List<WrittenFile> files, long mergeBelow) throws IOException {
        Path folder = new Path(staging.toUri());
        Table table = Table.of("t", folder, Schema.of(new Field("v", Type.STRING)), Storage.of(FormatKind.TEXT));
        Destination.Folder destination = new Destination.Folder(table, Destination.Mode.CREATE, List.of(), null);
        List<String> contents = new ArrayList<>();
        try (Cluster cluster = Cluster.connect(new Configuration(), Progress.SILENT)) {
            for (WrittenFile file : SmallFileMerge.compact(cluster, destination, folder, files, 12, mergeBelow)) {
                List<String> rows =
                        Files.readAllLines(java.nio.file.Path.of(file.path().toUri()));
                assertThat(file.rows()).isEqualTo(rows.size());
                contents.add(file.folder() + ":" + String.join(",", rows));
            }
        }
        return contents;
    }

    @Test
    void onlyNeighboursOfOneFolderAreJoinedSoSortedRowsStayInOrder() throws IOException {
        List<WrittenFile> files = List.of(
                stage("ds=1", "z"),
                stage("ds=2", "p"),
                stage("ds=1", "y"),
                stage("ds=1", "x".repeat(9)),
                stage("ds=1", "w"),
                stage("ds=2", "q"),
                stage("ds=1", "v"));
        assertThat(compact(files, 100)).containsExactly("ds=1:z,y", "ds=2:p,q", "ds=1:xxxxxxxxx", "ds=1:w,v");
        assertThat(compact(files, 3)).hasSize(6).contains("ds=2:p,q");
    }
}
