package io.unskew.plan;

import io.unskew.shuffle.Sample;
import io.unskew.stage.Source;
import io.unskew.table.DataFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a job can read now: a table's listed files, constants, or what an earlier job wrote.
 *
 * @param size known for all but a table
 * @param imagined whether it is the result of a job that was only explained, and so has no files
 */
public record Dataset(
        String name,
        Source source,
        List<DataFile> files,
        @Nullable Sample size,
        boolean imagined) {
    public long fileBytes() {
        return files.stream().mapToLong(DataFile::length).sum();
    }

    boolean isTable() {
        return size == null;
    }
}
