package io.unskew.table;

import java.io.Serializable;
import org.apache.hadoop.fs.Path;

/**
 * A finished file that awaits its commit.
 *
 * @param folder where it belongs below the table's root, escaped, such as {@code ds=1/key=5}; empty for the root
 */
public record WrittenFile(Path path, String folder, long rows, long bytes) implements Serializable {}
