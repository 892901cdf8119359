package io.unskew.table;

import io.unskew.data.UnskewException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Refuses the tables whose files are not simply their rows: a log or a manifest says which of them count. */
public final class ForeignLayouts {
    private static final Pattern TRANSACTIONAL =
            Pattern.compile("(delete_)?delta_\\d{7,}_\\d{7,}(_\\d+)?(_v\\d+)?|base_\\d{7}(_v\\d+)?|_orc_acid_version");
    private static final List<String> MARKERS = List.of("_delta_log", ".hoodie", "metadata");

    private ForeignLayouts() {}

    /** Checks one entry of a folder. */
    public static void refuse(FileSystem system, FileStatus entry) throws IOException {
        Path path = entry.getPath();
        String name = path.getName();
        String kind;
        if (name.equals("_delta_log")) {
            kind = "a Delta Lake";
        } else if (name.equals(".hoodie")) {
            kind = "a Hudi";
        } else if (name.equals("metadata") && entry.isDirectory() && holdsIcebergMetadata(system, path)) {
            kind = "an Iceberg";
        } else if ((entry.isDirectory() || name.startsWith("_"))
                && TRANSACTIONAL.matcher(name).matches()) {
            kind = "a transactional (ACID)";
        } else {
            return;
        }
        throw new UnskewException(
                "%s is %s table (it holds %s), whose files are not simply its rows. Export it to a plain table with its own engine first"
                        .formatted(FileSystems.display(path.getParent()), kind, name));
    }

    /** Checks a folder that may be a partition, or the data folder, of such a table. */
    public static void refuseAround(FileSystem system, FileStatus folder) throws IOException {
        refuse(system, folder);
        Path path = folder.getPath();
        while (!path.isRoot() && (path.getName().equals("data") || PartitionNames.key(path.getName()) != null)) {
            path = path.getParent();
            for (String marker : MARKERS) {
                if (system.exists(new Path(path, marker))) {
                    refuse(system, system.getFileStatus(new Path(path, marker)));
                }
            }
        }
    }

    private static boolean holdsIcebergMetadata(FileSystem system, Path folder) throws IOException {
        return Arrays.stream(system.listStatus(folder))
                .anyMatch(entry -> entry.getPath().getName().contains(".metadata.json"));
    }
}
