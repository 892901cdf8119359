package io.unskew.merge;

import io.unskew.table.DataFile;
import io.unskew.table.FileSystems;
import io.unskew.table.PartitionNames;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Says where a table's files lie: below which root, and in which folder of the table. */
final class Places {
    private final Table table;
    private final Path root;
    private final Map<List<@Nullable String>, Path> registered = new HashMap<>();

    Places(Configuration conf, Table table) throws IOException {
        this.table = table;
        FileSystem system = FileSystems.of(conf, table.location());
        Path folder = system.makeQualified(table.location());
        while (table.registered() == null && !folder.isRoot() && !isFolder(system, folder)) {
            folder = folder.getParent();
        }
        root = folder;
        for (Table.Partition partition : Objects.requireNonNullElse(table.registered(), List.<Table.Partition>of())) {
            registered.put(
                    partition.values(),
                    FileSystems.of(conf, partition.location()).makeQualified(partition.location()));
        }
    }

    private static boolean isFolder(FileSystem system, Path path) throws IOException {
        return system.exists(path) && system.getFileStatus(path).isDirectory();
    }

    /** The table's folder; for a file or a glob, the folder that holds it. */
    Path root() {
        return root;
    }

    /** The table's root, or the location of a partition that lies elsewhere. */
    Path rootOf(DataFile file) {
        Path partition = registered.get(file.partition());
        return partition == null || partition.toString().startsWith(root + "/") ? root : partition;
    }

    /** The folder of the files in {@code parent}, as it would be below the root of a table with no Metastore. */
    String folder(Path parent, DataFile file) {
        Path partition = registered.get(file.partition());
        if (partition == null) {
            return relative(root, parent);
        }
        String name = PartitionNames.folder(table.partitionColumns().names(), file.partition());
        String below = relative(partition, parent);
        return below.isEmpty() ? name : name + "/" + below;
    }

    private static String relative(Path base, Path folder) {
        String below = folder.toUri().getPath().substring(base.toUri().getPath().length());
        return below.startsWith("/") ? below.substring(1) : below;
    }
}
