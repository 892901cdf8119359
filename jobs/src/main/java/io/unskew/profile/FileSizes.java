package io.unskew.profile;

import io.unskew.data.UnskewException;
import io.unskew.merge.MergeOptions;
import io.unskew.merge.Packing;
import io.unskew.merge.SmallFileMerge;
import io.unskew.table.DataFile;
import io.unskew.table.PartitionNames;
import io.unskew.table.Table;
import io.unskew.table.TableFiles;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Profiles a table's files from a listing, and packs them as a merge would. */
public final class FileSizes {
    private FileSizes() {}

    public static Profile.OfFiles of(
            Configuration conf, String alias, TableScan scan, long targetSize, Consumer<String> notes)
            throws IOException {
        Table table = scan.table();
        Map<List<@Nullable String>, List<DataFile>> byPartition = new LinkedHashMap<>();
        TableFiles.list(conf, scan, notes)
                .forEach(file -> byPartition
                        .computeIfAbsent(file.partition(), _ -> new ArrayList<>())
                        .add(file));
        List<Profile.Partition> partitions = byPartition.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(TableFiles.order(table)))
                .map(each -> partition(
                        PartitionNames.folder(table.partitionColumns().names(), each.getKey()),
                        each.getValue(),
                        targetSize))
                .toList();
        Profile.OfFiles profile = new Profile.OfFiles(alias, targetSize, partitions, null);
        try {
            if (profile.worthMerging()) {
                SmallFileMerge.explain(conf, scan, MergeOptions.of(targetSize), false, _ -> {});
            }
            return profile;
        } catch (UnskewException refusal) {
            return new Profile.OfFiles(alias, targetSize, partitions, refusal.getMessage());
        }
    }

    private static Profile.Partition partition(String name, List<DataFile> files, long targetSize) {
        long[] sizes = files.stream().mapToLong(DataFile::length).sorted().toArray();
        int after = files.stream()
                .filter(file -> file.length() > 0)
                .collect(Collectors.groupingBy(file -> List.of(file.path().getParent(), file.storage())))
                .values()
                .stream()
                .mapToInt(alike -> Packing.tightly(
                                alike.stream().mapToLong(DataFile::length).toArray(), targetSize)
                        .size())
                .sum();
        return new Profile.Partition(
                name,
                sizes.length,
                Arrays.stream(sizes).sum(),
                sizes[0],
                sizes[sizes.length / 2],
                sizes[sizes.length - 1],
                Math.max(1, after));
    }
}
