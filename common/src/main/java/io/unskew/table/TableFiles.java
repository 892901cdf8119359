package io.unskew.table;

import io.unskew.commit.Journal;
import io.unskew.data.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Lists a table's data files and partitions. */
public final class TableFiles {
    private TableFiles() {}

    /** Returns the files that may hold rows of the scan, empty ones included, ordered by path. */
    public static List<DataFile> list(Configuration conf, TableScan scan, Consumer<String> notes) throws IOException {
        Table table = scan.table();
        Optional<FolderWalk.Root> root = FolderWalk.root(conf, table.location());
        Set<String> noted = new LinkedHashSet<>();
        List<DataFile> files = root.isEmpty()
                ? listOnce(conf, scan, noted::add)
                : Journal.listWhole(conf, root.get().status().getPath(), () -> {
                    noted.clear();
                    return listOnce(conf, scan, noted::add);
                });
        noted.forEach(notes);
        return files;
    }

    private static List<DataFile> listOnce(Configuration conf, TableScan scan, Consumer<String> notes)
            throws IOException {
        Table table = scan.table();
        Pruning pruning = new Pruning(scan);
        FolderWalk walk = new FolderWalk(conf, pruning::keepsFolder, pruning.coveringBuckets());
        List<DataFile> files = new ArrayList<>();
        boolean pruned = false;
        if (table.registered() == null) {
            FolderWalk.Root root = FolderWalk.requireRoot(conf, table.location());
            for (FolderWalk.Found file : walk.files(List.of(root)).getFirst()) {
                files.add(dataFile(file, table.storage(), partition(table.partitionColumns(), file.folders())));
            }
            if (files.isEmpty() && !walk.pruned() && !root.patterns().isEmpty()) {
                throw FolderWalk.noMatch(table.location());
            }
        } else {
            List<Table.Partition> kept = table.registered().stream()
                    .filter(partition -> pruning.keepsPartition(partition.values()))
                    .toList();
            pruned = kept.size() < table.registered().size();
            files.addAll(registered(conf, table, kept, walk, notes));
        }
        if (files.isEmpty()
                && (pruned || walk.pruned())
                && table.partitionColumns().size() > 0) {
            notes.accept("the filter matches no partition of %s. `unskew partitions` lists those that it has"
                    .formatted(table.name()));
        }
        return files;
    }

    /** Orders partitions by the types of their columns, with nulls last. */
    public static Comparator<List<@Nullable String>> order(Table table) {
        Comparator<List<@Nullable String>> order = (_, _) -> 0;
        for (int index = 0; index < table.partitionColumns().size(); index++) {
            int key = index;
            order = order.thenComparing((a, b) -> compare(
                    PartitionNames.typed(table, key, a.get(key)), PartitionNames.typed(table, key, b.get(key))));
        }
        return order;
    }

    /** Returns the values of the partitions that have data, in {@link #order}. */
    public static List<List<@Nullable String>> partitions(Configuration conf, Table table) throws IOException {
        return list(conf, TableScan.all(table), _ -> {}).stream()
                .filter(file -> file.length() > 0 && !file.partition().isEmpty())
                .map(DataFile::partition)
                .distinct()
                .sorted(order(table))
                .toList();
    }

    /** Returns the greatest value that has data, or null. The column is a position in {@link Table#partitionColumns}. */
    public static @Nullable Object latest(Configuration conf, Table table, int partitionColumn) throws IOException {
        Object latest = null;
        for (List<@Nullable String> partition : partitions(conf, table)) {
            Object value = PartitionNames.typed(table, partitionColumn, partition.get(partitionColumn));
            if (value != null && (latest == null || compare(value, latest) > 0)) {
                latest = value;
            }
        }
        return latest;
    }

    /** A file that lies outside the folders of a partition column has null in it. */
    static List<@Nullable String> partition(Schema columns, List<String> folders) {
        List<@Nullable String> values = new ArrayList<>(Collections.<@Nullable String>nCopies(columns.size(), null));
        for (String folder : folders.reversed()) {
            String key = PartitionNames.key(folder);
            int index = key == null ? -1 : columns.indexOf(key);
            if (index >= 0) {
                values.set(index, PartitionNames.value(folder));
            }
        }
        return values;
    }

    static DataFile dataFile(FolderWalk.Found file, Storage storage, List<@Nullable String> partition) {
        return new DataFile(file.path(), file.length(), file.modified(), storage, partition);
    }

    private static List<DataFile> registered(
            Configuration conf, Table table, List<Table.Partition> partitions, FolderWalk walk, Consumer<String> notes)
            throws IOException {
        String inside = table.location() + "/";
        List<Table.Partition> present = new ArrayList<>();
        List<FolderWalk.Root> roots = new ArrayList<>();
        for (Table.Partition partition : partitions) {
            Optional<FolderWalk.Root> root = FolderWalk.root(conf, partition.location());
            if (root.isEmpty()) {
                notes.accept("%s: the partition at %s has no folder, so it has no rows"
                        .formatted(table.name(), FileSystems.display(partition.location())));
                continue;
            }
            if (!partition.location().toString().startsWith(inside)) {
                Journal.requireWhole(conf, partition.location());
            }
            present.add(partition);
            roots.add(root.get());
        }
        List<List<FolderWalk.Found>> found = walk.files(roots);
        List<DataFile> files = new ArrayList<>();
        for (int index = 0; index < present.size(); index++) {
            Table.Partition partition = present.get(index);
            found.get(index).forEach(file -> files.add(dataFile(file, partition.storage(), partition.values())));
        }
        files.sort(Comparator.comparing(DataFile::path));
        return files;
    }

    @SuppressWarnings("unchecked") // Two values of one column have one class, and all but binary are comparable.
    private static int compare(@Nullable Object a, @Nullable Object b) {
        if (a == null || b == null) {
            return Boolean.compare(a == null, b == null);
        }
        return a instanceof byte[] bytes
                ? Arrays.compareUnsigned(bytes, (byte[]) b)
                : ((Comparable<Object>) a).compareTo(b);
    }
}
