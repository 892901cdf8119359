package io.unskew.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some rows, column by column. It never changes, but it may pin a large buffer: copy what is kept for long. */
public record Batch(List<Column> columns, int rows) {
    /** The size that producers aim for. Consumers take any size. */
    public static final int ROWS = 2048;
    /** Producers end a batch of wide rows early, near this many bytes. */
    public static final int BYTES = 1 << 20;

    /** Returns how many rows make a batch when none is wider than this. */
    public static int rowsOfWidth(long widest) {
        return Math.clamp(4L * BYTES / Math.max(1, widest), 1, ROWS);
    }

    /** Returns the most bytes of text and binary that any row has. */
    public int widest() {
        int[] widths = new int[rows];
        for (Column column : columns) {
            if (column instanceof BytesColumn bytes) {
                bytes.addLengths(widths, rows);
            }
        }
        int widest = 0;
        for (int width : widths) {
            widest = Math.max(widest, width);
        }
        return widest;
    }

    public static Batch allNull(List<Type> types, int rows) {
        return new Batch(types.stream().map(type -> Column.allNull(type, rows)).toList(), rows);
    }

    public Column column(int index) {
        return columns.get(index);
    }

    public Batch gather(int[] picked, int count) {
        List<Column> gathered = new ArrayList<>(columns.size());
        for (Column column : columns) {
            gathered.add(column.gather(picked, count));
        }
        return new Batch(gathered, count);
    }

    /** Like {@link #gather} for rows in rising order, and free when they are all of the rows. */
    public Batch keep(int[] picked, int count) {
        return count == rows ? this : gather(picked, count);
    }

    public Batch slice(int from, int to) {
        return from == 0
                ? new Batch(columns, to)
                : gather(IntStream.range(from, to).toArray(), to - from);
    }

    public Batch select(List<Integer> indexes) {
        List<Column> selected = new ArrayList<>(indexes.size());
        for (int index : indexes) {
            selected.add(columns.get(index));
        }
        return new Batch(selected, rows);
    }

    public Batch columns(int from, int to) {
        return new Batch(columns.subList(from, to), rows);
    }

    /** Marks the rows that have a null in any column; absent when there are none. */
    public boolean @Nullable [] anyNull() {
        boolean[] any = null;
        for (Column column : columns) {
            boolean[] nulls = column.nulls();
            if (any == null) {
                any = nulls;
            } else if (nulls != null) {
                any = Arrays.copyOf(any, rows);
                for (int row = 0; row < rows; row++) {
                    any[row] |= nulls[row];
                }
            }
        }
        return any;
    }

    public Batch beside(Column column) {
        return beside(new Batch(List.of(column), rows));
    }

    /** Returns these columns, then the other's. */
    public Batch beside(Batch other) {
        List<Column> both = new ArrayList<>(columns);
        both.addAll(other.columns);
        return new Batch(both, rows);
    }
}
