package io.unskew.table;

import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A listed file. Partition values are unescaped, and null for the default partition. */
public record DataFile(Path path, long length, long modified, Storage storage, List<@Nullable String> partition)
        implements Serializable {
    public FileSlice whole() {
        return new FileSlice(this, 0, length);
    }
}
