package io.unskew.table.text;

import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import java.util.Arrays;

/** Gives fields of Hive text their meaning: the null marker becomes null, and escapes are undone. */
public final class Cells {
    private Cells() {}

    /** Takes over the column's null marks. Its array must have eight bytes to spare after the start of each field. */
    public static BytesColumn decode(Dialect dialect, BytesColumn fields, int rows) {
        byte[] data = fields.data();
        int[] starts = fields.starts();
        int[] ends = fields.ends();
        boolean[] nulls = fields.nulls() == null ? new boolean[rows] : fields.nulls();
        byte[] marker = dialect.nullText();
        long markerWord = Bytes.getLong(Arrays.copyOf(marker, Long.BYTES), 0);
        long markerMask = marker.length >= Long.BYTES ? -1 : (1L << (marker.length * Byte.SIZE)) - 1;
        boolean anyNull = false;
        for (int row = 0; row < rows; row++) {
            int start = starts[row];
            long difference =
                    ((Bytes.getLong(data, start) & markerMask) ^ markerWord) | ((ends[row] - start) ^ marker.length);
            boolean isNull = difference == 0;
            if (marker.length > Long.BYTES && isNull) {
                isNull = Arrays.equals(data, start, ends[row], marker, 0, marker.length);
            }
            isNull |= nulls[row];
            nulls[row] = isNull;
            anyNull |= isNull;
        }
        BytesColumn marked = fields.withNulls(anyNull ? nulls : null);
        return dialect.escape() == Dialect.NO_ESCAPE ? marked : unescape(marked, rows, (byte) dialect.escape());
    }

    private static BytesColumn unescape(BytesColumn fields, int rows, byte escape) {
        int size = 0;
        for (int row = 0; row < rows; row++) {
            size += fields.length(row);
        }
        byte[] data = fields.data();
        byte[] plain = new byte[size + Long.BYTES];
        int[] starts = new int[rows];
        int[] ends = new int[rows];
        int used = 0;
        for (int row = 0; row < rows; row++) {
            starts[row] = used;
            int at = fields.starts()[row];
            int end = fields.ends()[row];
            while (at < end) {
                byte next = data[at++];
                if (next == escape && at < end) {
                    next = data[at++];
                    next = next == 'n' ? (byte) '\n' : next == 'r' ? (byte) '\r' : next;
                }
                plain[used++] = next;
            }
            ends[row] = used;
        }
        return new BytesColumn(plain, starts, ends, fields.nulls());
    }
}
