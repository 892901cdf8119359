package io.unskew.stage;

import io.unskew.data.UnskewException;
import io.unskew.table.WrittenFile;
import java.io.Serializable;
import java.util.List;

/**
 * What one task did. Only the files in a committed manifest are published.
 *
 * @param input which input a mapper read
 * @param rows those read by a mapper, or received by a reducer
 * @param firstProblem what was wrong with the first bad row, or empty
 */
public record Manifest(
        int input,
        List<File> files,
        List<WrittenFile> rejected,
        long rows,
        long blocks,
        long spilledBytes,
        long badRows,
        String firstProblem,
        long millis)
        implements Serializable {
    public record File(int output, WrittenFile file) implements Serializable {}

    public static UnskewException tooManyBadRows(long count, String firstProblem) {
        return new UnskewException(
                "%,d bad rows are more than --max-bad-rows allows. The first was %s".formatted(count, firstProblem));
    }
}
