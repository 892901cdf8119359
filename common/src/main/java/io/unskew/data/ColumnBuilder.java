package io.unskew.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds one column value by value. Call only the adders of the type's layout, and nothing after {@link #build}. */
public final class ColumnBuilder {
    private static final long[] NO_LONGS = {};
    private static final int[] NO_INTS = {};

    private final Type.Layout layout;
    private int capacity;
    private int size;
    private long[] low = NO_LONGS;
    private long[] high = NO_LONGS;
    private int[] starts = NO_INTS;
    private int[] ends = NO_INTS;
    private byte[] data = {};
    private int used;
    private boolean @Nullable [] nulls;

    public ColumnBuilder(Type type, int expectedRows) {
        layout = type.layout();
        resize(Math.max(1, expectedRows));
    }

    public int size() {
        return size;
    }

    /** The bytes of text or binary added so far. */
    public int bytes() {
        return used;
    }

    public void addNull() {
        int row = nextRow();
        if (nulls == null) {
            nulls = new boolean[capacity];
        }
        nulls[row] = true;
    }

    public void addLong(long value) {
        int row = nextRow();
        low[row] = value;
    }

    public void addDouble(double value) {
        addLong(Double.doubleToRawLongBits(value));
    }

    public void addWide(long highHalf, long lowHalf) {
        int row = nextRow();
        high[row] = highHalf;
        low[row] = lowHalf;
    }

    public void addBytes(byte[] source, int from, int to) {
        int row = nextRow();
        int length = to - from;
        data = Bytes.withRoom(data, (long) used + length);
        System.arraycopy(source, from, data, used, length);
        starts[row] = used;
        used += length;
        ends[row] = used;
    }

    public void addBytes(byte[] value) {
        addBytes(value, 0, value.length);
    }

    /** Copies one row of a column of the same layout. */
    public void add(Column column, int row) {
        if (column.isNull(row)) {
            addNull();
            return;
        }
        switch (column) {
            case LongColumn longs -> addLong(longs.values()[row]);
            case WideColumn wides -> addWide(wides.high()[row], wides.low()[row]);
            case BytesColumn bytes -> addBytes(bytes.data(), bytes.starts()[row], bytes.ends()[row]);
        }
    }

    public Column build() {
        return switch (layout) {
            case LONG -> new LongColumn(low, nulls);
            case WIDE -> new WideColumn(high, low, nulls);
            case BYTES -> new BytesColumn(data, starts, ends, nulls);
        };
    }

    private int nextRow() {
        if (size == capacity) {
            resize(capacity * 2);
        }
        return size++;
    }

    private void resize(int rows) {
        capacity = rows;
        if (layout == Type.Layout.BYTES) {
            starts = Arrays.copyOf(starts, rows);
            ends = Arrays.copyOf(ends, rows);
        } else {
            low = Arrays.copyOf(low, rows);
            high = layout == Type.Layout.WIDE ? Arrays.copyOf(high, rows) : high;
        }
        if (nulls != null) {
            nulls = Arrays.copyOf(nulls, rows);
        }
    }
}
