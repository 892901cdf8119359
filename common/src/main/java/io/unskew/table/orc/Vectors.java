package io.unskew.table.orc;

import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.Int128;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.WideColumn;
import io.unskew.table.columnar.DecimalBytes;
import io.unskew.table.columnar.StoredTime;
import java.util.Arrays;
import java.util.List;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DateColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.apache.orc.storage.serde2.io.HiveDecimalWritable;
import org.jspecify.annotations.Nullable;

/** Copies between columns and the library's vectors, which it uses again for each batch. */
final class Vectors {
    private static final int NANOS_PER_MILLI = 1_000_000;

    private Vectors() {}

    static Column toColumn(ColumnVector vector, Type type, int rows) {
        if (vector.isRepeating) {
            return firstRows(vector, type, 1).gather(new int[rows], rows);
        }
        return firstRows(vector, type, rows);
    }

    private static Column firstRows(ColumnVector vector, Type type, int rows) {
        boolean[] nulls = vector.noNulls ? null : Arrays.copyOf(vector.isNull, rows);
        return switch (vector) {
            case LongColumnVector longs -> new LongColumn(Arrays.copyOf(longs.vector, rows), nulls);
            case DoubleColumnVector doubles -> {
                long[] bits = new long[rows];
                for (int row = 0; row < rows; row++) {
                    bits[row] = Double.doubleToRawLongBits(doubles.vector[row]);
                }
                yield new LongColumn(bits, nulls);
            }
            case BytesColumnVector strings -> strings(strings, nulls, rows);
            case DecimalColumnVector decimals -> decimals(decimals, type, nulls, rows);
            case TimestampColumnVector times -> timestamps(times, nulls, rows);
            default -> throw new IllegalArgumentException("no column holds " + type);
        };
    }

    private static Column strings(BytesColumnVector vector, boolean @Nullable [] nulls, int rows) {
        int[] starts = new int[rows];
        int[] ends = new int[rows];
        int size = 0;
        for (int row = 0; row < rows; row++) {
            starts[row] = size;
            size = nulls != null && nulls[row] ? size : Math.addExact(size, vector.length[row]);
            ends[row] = size;
        }
        byte[] data = new byte[size];
        for (int row = 0; row < rows; row++) {
            if (ends[row] > starts[row]) {
                System.arraycopy(vector.vector[row], vector.start[row], data, starts[row], vector.length[row]);
            }
        }
        return new BytesColumn(data, starts, ends, nulls);
    }

    private static Column decimals(DecimalColumnVector vector, Type type, boolean @Nullable [] nulls, int rows) {
        ColumnBuilder into = new ColumnBuilder(type, rows);
        Int128 value = new Int128();
        for (int row = 0; row < rows; row++) {
            if (nulls != null && nulls[row]) {
                into.addNull();
                continue;
            }
            // Each value has a scale of its own.
            HiveDecimalWritable stored = vector.vector[row];
            int length = stored.bigIntegerBytesInternalScratch();
            DecimalBytes.decode(stored.bigIntegerBytesInternalScratchBuffer(), 0, length, value);
            if (!DecimalBytes.rescale(value, stored.scale(), type)) {
                throw new UnskewException("%s does not fit the file's own type for it, %s".formatted(stored, type));
            }
            value.addTo(type, into);
        }
        return into.build();
    }

    private static Column timestamps(TimestampColumnVector vector, boolean @Nullable [] nulls, int rows) {
        long[] seconds = new long[rows];
        long[] nanos = new long[rows];
        for (int row = 0; row < rows; row++) {
            // The milliseconds are in both arrays, and the C++ writer's nanoseconds may be negative.
            int stored = vector.nanos[row];
            seconds[row] = Math.floorDiv(vector.time[row] - stored / NANOS_PER_MILLI, 1000)
                    + Math.floorDiv(stored, StoredTime.NANOS);
            nanos[row] = Math.floorMod(stored, StoredTime.NANOS);
        }
        return new WideColumn(seconds, nanos, nulls);
    }

    /** Fills a vector with the rows from {@code from} on. Strings stay where they are. */
    static void fill(ColumnVector vector, Type type, Column column, int from, int rows) {
        boolean[] nulls = column.nulls();
        vector.noNulls = nulls == null;
        if (nulls == null) {
            Arrays.fill(vector.isNull, 0, rows, false);
        } else {
            System.arraycopy(nulls, from, vector.isNull, 0, rows);
        }
        switch (vector) {
            case LongColumnVector longs -> {
                System.arraycopy(((LongColumn) column).values(), from, longs.vector, 0, rows);
                if (longs instanceof DateColumnVector dates) {
                    dates.setUsingProlepticCalendar(true);
                }
            }
            case DoubleColumnVector doubles -> {
                for (int row = 0; row < rows; row++) {
                    doubles.vector[row] = ((LongColumn) column).doubleAt(from + row);
                }
            }
            case BytesColumnVector strings -> {
                BytesColumn bytes = (BytesColumn) column;
                for (int row = 0; row < rows; row++) {
                    strings.setRef(row, bytes.data(), bytes.starts()[from + row], bytes.length(from + row));
                }
            }
            case DecimalColumnVector decimals -> {
                byte[] bytes = new byte[DecimalBytes.MAX_LENGTH];
                Int128 value = new Int128();
                for (int row = 0; row < rows; row++) {
                    int length = DecimalBytes.encode(value.set(column, from + row), bytes, 0);
                    decimals.vector[row].setFromBigIntegerBytesAndScale(
                            bytes, bytes.length - length, length, type.scale());
                }
            }
            case TimestampColumnVector times -> {
                WideColumn wides = (WideColumn) column;
                times.setIsUTC(true);
                times.setUsingProlepticCalendar(true);
                for (int row = 0; row < rows; row++) {
                    times.nanos[row] = (int) wides.low()[from + row];
                    times.time[row] = wides.high()[from + row] * 1000 + times.nanos[row] / NANOS_PER_MILLI;
                }
            }
            default -> throw new IllegalArgumentException("no vector holds " + type);
        }
    }

    /** Refuses the times that the library would write a second late: the fractions of the last second of 1969. */
    static void checkWritable(ColumnVector vector, int rows, String column) {
        switch (vector) {
            case TimestampColumnVector times -> {
                for (int row = 0; row < rows; row++) {
                    if (times.time[row] < 0
                            && times.time[row] > -1000
                            && times.nanos[row] > 0
                            && (times.noNulls || !times.isNull[row])) {
                        throw new UnskewException(
                                "ORC cannot hold 1969-12-31 23:59:59.%09d (column %s): readers would see it a second later. Use Parquet."
                                        .formatted(times.nanos[row], column));
                    }
                }
            }
            case ListColumnVector list -> checkWritable(list.child, list.childCount, column);
            case MapColumnVector map ->
                List.of(map.keys, map.values).forEach(part -> checkWritable(part, map.childCount, column));
            case StructColumnVector struct ->
                List.of(struct.fields).forEach(field -> checkWritable(field, rows, column));
            case UnionColumnVector union -> List.of(union.fields).forEach(field -> checkWritable(field, rows, column));
            default -> {}
        }
    }
}
