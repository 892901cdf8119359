package io.unskew.table;

/** Where a reader sends the rows that it cannot read. */
public interface BadRows {
    enum Policy {
        FAIL,
        NULL,
        SKIP
    }

    /**
     * Throws under {@code FAIL}. Otherwise it counts the row, and returns true if the reader is to keep it with nulls
     * as Hive does, or false if the row was set aside.
     *
     * @param problem names the file, position, column, value and the way out
     * @param row the row as the file has it, without its line end
     */
    boolean report(String problem, byte[] row);
}
