package io.unskew.table;

import io.unskew.data.Schema;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A Hive-style table. Its rows have the data columns, then the partition columns.
 *
 * @param name what messages call it, and the ALIAS of {@code --read ALIAS.KEY}
 * @param location a qualified folder, file or glob
 * @param inferred whether the types were guessed from the files, so that a misfit should point to {@code --schema}
 * @param buckets the count of a {@code CLUSTERED BY} clause, or 0
 * @param registered the partitions that a Metastore lists, or null to find them from folders
 */
public record Table(
        String name,
        Path location,
        Schema columns,
        Schema partitionColumns,
        Storage storage,
        boolean inferred,
        @Nullable Skew skew,
        int buckets,
        @Nullable List<Partition> registered)
        implements Serializable {

    /** A {@code SKEWED BY} clause, with its values as Hive prints them. */
    public record Skew(List<String> columns, List<List<String>> values, boolean directories) implements Serializable {}

    /** A partition with a place and a format of its own. Values are unescaped; null is the default partition. */
    public record Partition(List<@Nullable String> values, Path location, Storage storage) implements Serializable {}

    public static Table of(String name, Path location, Schema columns, Storage storage) {
        return new Table(name, location, columns, Schema.EMPTY, storage, false, null, 0, null);
    }

    public Schema schema() {
        return columns.concat(partitionColumns);
    }

    public Table withRegistered(@Nullable List<Partition> partitions) {
        return new Table(name, location, columns, partitionColumns, storage, inferred, skew, buckets, partitions);
    }
}
