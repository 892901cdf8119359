package io.unskew.table.parquet;

import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.data.Days;
import io.unskew.data.UnskewException;
import io.unskew.data.WideColumn;
import io.unskew.table.columnar.HybridCalendar;
import io.unskew.table.columnar.StoredTime;
import java.time.LocalDate;

/** Timestamps as nanoseconds of the day and a Julian day number: the one form with nanoseconds that Hive and Spark share. */
final class Int96 {
    static final int WIDTH = 12;

    private static final long JULIAN_DAY_OF_1970 = 2_440_588;

    private Int96() {}

    static WideColumn decode(BytesColumn stored, int rows, StoredTime time) {
        long[] seconds = new long[rows];
        long[] nanos = new long[rows];
        for (int row = 0; row < rows; row++) {
            if (!stored.isNull(row)) {
                long ofDay = Bytes.getLong(stored.data(), stored.starts()[row]);
                long day = Bytes.getInt(stored.data(), stored.starts()[row] + Long.BYTES) - JULIAN_DAY_OF_1970;
                seconds[row] = day * Days.SECONDS + Math.floorDiv(ofDay, StoredTime.NANOS);
                nanos[row] = Math.floorMod(ofDay, StoredTime.NANOS);
            }
        }
        time.toWallClock(seconds, rows);
        return new WideColumn(seconds, nanos, stored.nulls());
    }

    /** Counts days in the hybrid calendar, since Hive reads INT96 in no other. */
    static BytesColumn encode(WideColumn times, int rows, String column) {
        byte[] data = new byte[rows * WIDTH];
        int[] starts = new int[rows];
        int[] ends = new int[rows];
        for (int row = 0; row < rows; row++) {
            starts[row] = row * WIDTH;
            ends[row] = starts[row] + WIDTH;
            if (times.isNull(row)) {
                continue;
            }
            long day = Math.floorDiv(times.high()[row], Days.SECONDS);
            long hybridDay = HybridCalendar.fromProleptic(day);
            if (day < HybridCalendar.CHANGE && hybridDay >= HybridCalendar.CHANGE) {
                throw new UnskewException(
                        "a Parquet timestamp cannot hold %s (column %s): its calendar skips 5 to 14 October 1582. Use --format orc."
                                .formatted(LocalDate.ofEpochDay(day), column));
            }
            long ofDay = (times.high()[row] - day * Days.SECONDS) * StoredTime.NANOS + times.low()[row];
            Bytes.putLong(data, starts[row], ofDay);
            Bytes.putInt(data, starts[row] + Long.BYTES, Math.toIntExact(hybridDay + JULIAN_DAY_OF_1970));
        }
        return new BytesColumn(data, starts, ends, times.nulls());
    }
}
