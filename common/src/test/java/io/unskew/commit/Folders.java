package io.unskew.commit;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.job.NioFileSystem;
import io.unskew.table.DataFile;
import io.unskew.table.Destination;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.WrittenFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Makes and reads small tables of one row a file. */
final class Folders {
    private Folders() {}

    static Configuration local() {
        Configuration conf = new Configuration(false);
        conf.setClass("fs.file.impl", NioFileSystem.class, FileSystem.class);
        conf.setBoolean("fs.file.impl.disable.cache", true);
        return conf;
    }

    static org.apache.hadoop.fs.Path hadoop(Path path) {
        return new org.apache.hadoop.fs.Path("file", null, path.toString());
    }

    static Path write(Path file, String row) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, row + "\n");
    }

    /** A table of one data column, partitioned by the named columns. */
    static Destination.Folder target(Path root, Destination.Mode mode, List<String> partitionColumns, String... fixed) {
        Schema partitions = new Schema(partitionColumns.stream()
                .map(name -> new Field(name, Type.STRING))
                .toList());
        Table table = new Table(
                "t",
                hadoop(root),
                Schema.of(new Field("v", Type.STRING)),
                partitions,
                Storage.of(FormatKind.TEXT),
                false,
                null,
                0,
                null);
        return new Destination.Folder(table, mode, List.of(fixed), "definition");
    }

    /** Commits rows that are written as {@code folder/row}, each in a file of its own. */
    static void commit(Configuration conf, Destination.Folder target, String... rows) throws IOException {
        try (Commit commit = Commit.begin(conf, target)) {
            commit.publish(stage(commit.staging(), rows), List.of());
        }
    }

    static List<WrittenFile> stage(org.apache.hadoop.fs.Path staging, String... rows) throws IOException {
        List<WrittenFile> files = new ArrayList<>();
        for (String row : rows) {
            Path file = LocalVolume.local(staging).resolve(UUID.randomUUID() + ".txt");
            Files.writeString(file, row.substring(row.lastIndexOf('/') + 1) + "\n");
            files.add(new WrittenFile(hadoop(file), Volume.parent(row), 1, Files.size(file)));
        }
        return files;
    }

    static DataFile listed(Path file) throws IOException {
        return new DataFile(
                hadoop(file),
                Files.size(file),
                Files.getLastModifiedTime(file).toMillis(),
                Storage.of(FormatKind.TEXT),
                List.of());
    }

    /** What any reader sees, as {@code folder/row} in the order of the files' names. */
    static List<String> rows(Path root) throws IOException {
        List<String> rows = new ArrayList<>();
        for (String name : entries(root)) {
            if (Stream.of(name.split("/", -1)).noneMatch(Journal::isHidden)
                    && Files.isRegularFile(root.resolve(name))) {
                Files.readAllLines(root.resolve(name)).forEach(row -> rows.add(Volume.join(Volume.parent(name), row)));
            }
        }
        return rows;
    }

    /** All files and folders below the root, hidden ones too. */
    static List<String> entries(Path root) throws IOException {
        if (!Files.exists(root)) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(root)) {
            return all.skip(1)
                    .map(path -> root.relativize(path).toString())
                    .sorted()
                    .toList();
        }
    }
}
