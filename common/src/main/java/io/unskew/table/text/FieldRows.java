package io.unskew.table.text;

import io.unskew.data.BytesColumn;

/** Rows that are split into fields of text, but not yet parsed. */
public interface FieldRows {
    int fieldCount(int row);

    /** Returns one field of some rows, unescaped. It is null where the row says so, or is too short. */
    BytesColumn column(int field, int from, int to);

    /** Names the file and the row's position in it. */
    String place(int row);

    /** Returns the row as the file has it. */
    byte[] raw(int row);
}
