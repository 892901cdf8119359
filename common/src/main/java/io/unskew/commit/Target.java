package io.unskew.commit;

import io.unskew.data.UnskewException;
import io.unskew.table.Destination;
import io.unskew.table.FileSystems;
import io.unskew.table.ForeignLayouts;
import io.unskew.table.PartitionNames;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The folder that a commit writes to: whether it may, and which files an overwrite replaces. Only reads. */
final class Target {
    static final String DEFINITION = "_table.sql";
    static final String REJECTED = "_rejected";

    /** As MapReduce, Spark, Hive, DuckDB and an undone swap name files. */
    private static final String JOB_OUTPUT = "part-.*|\\d{6,}_\\d+.*|data_\\d+\\..*|restored-.*";
    /** Files that describe the data beside them, and so leave with it. */
    private static final Set<String> MARKERS = Set.of(Journal.SUCCESS, "_metadata", "_common_metadata");

    private final Volume volume;
    private final Destination.Folder destination;
    private final Table table;
    private final Path root;
    /** The folders of the fixed partition values, from the root's empty path down. */
    private final List<String> levels = new ArrayList<>(List.of(""));

    private final Pattern jobOutput = Pattern.compile(JOB_OUTPUT);

    /** What an overwrite takes away. Folders come after their parents, and go only if they end up empty. */
    record Replaced(Set<String> files, List<String> folders) {}

    Target(Volume volume, Destination.Folder destination) {
        this.volume = volume;
        this.destination = destination;
        this.table = destination.table();
        this.root = volume.fs.makeQualified(table.location());
        for (int level = 1; level <= destination.fixed().size(); level++) {
            levels.add(PartitionNames.folder(
                    table.partitionColumns().names(), destination.fixed().subList(0, level)));
        }
    }

    Path root() {
        return root;
    }

    /** The folder, below the root, that holds all that is written. */
    String scope() {
        return levels.getLast();
    }

    /** Whether everything in the scope is replaced, even by no rows. */
    boolean replacesScope() {
        return overwrites()
                && destination.fixed().size() == table.partitionColumns().size();
    }

    private boolean overwrites() {
        return destination.mode() == Destination.Mode.OVERWRITE;
    }

    void check() throws IOException {
        if (table.buckets() > 0) {
            throw new UnskewException("table " + table.name() + " is bucketed, and Unskew does not write buckets."
                    + " Write to a table with no CLUSTERED BY clause.");
        }
        FileStatus status = volume.status(root);
        if (status == null) {
            return;
        }
        if (!status.isDirectory()) {
            throw new UnskewException(FileSystems.display(root)
                    + " exists and is a file, so neither --overwrite nor --append can make it a"
                    + " table's folder. Choose another --output.");
        }
        for (int level = 0; level < levels.size(); level++) {
            List<FileStatus> entries = volume.listIfPresent(Volume.below(root, levels.get(level)));
            if (entries == null) {
                return;
            }
            if (destination.mode() == Destination.Mode.CREATE && level == levels.size() - 1 && counts(entries)) {
                throw new UnskewException(FileSystems.display(Volume.below(root, scope()))
                        + " already exists. Use --overwrite to replace it, or --append to add to it.");
            }
            for (FileStatus entry : entries) {
                ForeignLayouts.refuse(volume.fs, entry);
                requireLayout(entry, level);
            }
        }
        if (replacesScope()) {
            replaced(Set.of());
        }
    }

    /** On an object store a run stages inside the folder that it makes, which must not then count as existing. */
    private boolean counts(List<FileStatus> entries) {
        return volume.atomic || entries.stream().anyMatch(entry -> !name(entry).equals(Journal.WORK));
    }

    /** Rows must not be mixed with, or replace, those of a table that is partitioned in another way. */
    private void requireLayout(FileStatus entry, int level) {
        String name = name(entry);
        if (Journal.isHidden(name)) {
            return;
        }
        String key = entry.isDirectory() ? PartitionNames.key(name) : null;
        if (level == table.partitionColumns().size()) {
            if (key != null && table.columns().indexOf(key) < 0) {
                throw new UnskewException(
                        "%s is partitioned by %s, and these rows are not. Use --partition %s=VALUE or --partition-by %s."
                                .formatted(FileSystems.display(entry.getPath().getParent()), key, key, key));
            }
            return;
        }
        String column = table.partitionColumns().field(level).name();
        if (key == null ? !destination.known() : !key.equalsIgnoreCase(column)) {
            throw new UnskewException("%s holds %s, so it is not a table partitioned by %s. Choose another --output."
                    .formatted(FileSystems.display(entry.getPath().getParent()), name, column));
        }
    }

    /** @param written the folders that get files */
    Replaced replaced(Set<String> written) throws IOException {
        Replaced replaced =
                new Replaced(ConcurrentHashMap.newKeySet(), Collections.synchronizedList(new ArrayList<>()));
        if (replacesScope()) {
            collect(scope(), replaced);
            String rejected = Volume.join(scope(), REJECTED);
            for (FileStatus file : volume.list(Volume.below(root, rejected))) {
                replaced.files().add(Volume.join(rejected, name(file)));
            }
            replaced.folders().add(rejected);
        } else if (overwrites()) {
            Set<String> partitions = new HashSet<>();
            int depth = table.partitionColumns().size();
            for (String folder : written) {
                String[] names = folder.split("/", -1);
                if (names.length < depth || !names[depth - 1].contains("=")) {
                    throw new UnskewException("some rows belong to no partition folder of " + root
                            + ", so --overwrite cannot tell what they replace. Write to a new folder.");
                }
                partitions.add(String.join("/", Arrays.copyOf(names, depth)));
            }
            volume.forEach(partitions, partition -> collect(partition, replaced));
        }
        return replaced;
    }

    private void collect(String folder, Replaced replaced) throws IOException {
        for (FileStatus entry : volume.list(Volume.below(root, folder))) {
            String name = name(entry);
            String place = Volume.join(folder, name);
            if (Journal.isHidden(name)) {
                if (entry.isFile() && (MARKERS.contains(name) || name.endsWith(".crc"))) {
                    replaced.files().add(place);
                }
            } else if (!destination.known() && !looksWrittenByAJob(entry)) {
                throw new UnskewException(
                        "%s holds %s, which is not a job's output, so --overwrite will not take it for a table. Remove that first, or choose another --output."
                                .formatted(FileSystems.display(root), place));
            } else if (entry.isDirectory()) {
                replaced.folders().add(place);
                collect(place, replaced);
            } else {
                replaced.files().add(place);
            }
        }
    }

    private boolean looksWrittenByAJob(FileStatus entry) {
        String name = name(entry);
        return entry.isDirectory()
                ? name.contains("=") || name.startsWith("HIVE_")
                : jobOutput.matcher(name).matches();
    }

    static String name(FileStatus entry) {
        return entry.getPath().getName();
    }
}
