package io.unskew.table;

import java.io.Serializable;

/** A byte range of a file. Slices that tile a file give each of its rows exactly once, wherever they are cut. */
public record FileSlice(DataFile file, long start, long length) implements Serializable {
    public long end() {
        return start + length;
    }
}
