package io.unskew.table.rcfile;

import io.unskew.data.BytesColumn;
import io.unskew.data.UnskewException;
import io.unskew.table.sequence.Container;
import io.unskew.table.text.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** One row group of an RCFile. A column is read and unpacked only when it is asked for. */
final class RowGroup {
    private static final int MAX_ROWS = 1 << 24;

    private record Stored(long position, int length, byte[] cellLengths) {}

    private final Container file;
    private final long start;
    private final int rows;
    private final List<Stored> stored = new ArrayList<>();
    private final Map<Integer, BytesColumn> unpacked = new HashMap<>();

    private RowGroup(Container file) throws IOException {
        this.file = file;
        start = file.position();
        file.skip(Integer.BYTES);
        DataInputBuffer key = buffer(file.inflate(file.read(file.readInt())));
        rows = WritableUtils.readVIntInRange(key, 0, MAX_ROWS);
        for (int left = columns(file); left > 0; left--) {
            int length = WritableUtils.readVInt(key);
            WritableUtils.readVInt(key);
            stored.add(new Stored(
                    file.position(), length, key.readNBytes(WritableUtils.readVIntInRange(key, 0, key.available()))));
            file.skip(length);
        }
    }

    /** Returns null at the end of the slice. */
    static @Nullable RowGroup next(Container file) throws IOException {
        return file.next() == Container.END ? null : new RowGroup(file);
    }

    static int columns(Container file) {
        int count = file.metadata("hive.io.rcfile.column.number")
                .filter(text -> text.matches("\\d{1,9}"))
                .map(Integer::parseInt)
                .orElseThrow(() -> new UnskewException(
                        file.name() + " is not an RCFile, as its table says: it has no column count"));
        if (count > Limits.FIELDS) {
            throw Limits.tooManyFields(file.name());
        }
        return count;
    }

    int rows() {
        return rows;
    }

    int columns() {
        return stored.size();
    }

    String place(int row) {
        return file.name() + ", row " + (row + 1) + " after byte " + start;
    }

    /** Returns the cells of some rows, in an array that has a word to spare. */
    BytesColumn cells(int column, int from, int to) {
        BytesColumn all = unpacked.computeIfAbsent(column, this::unpack);
        return new BytesColumn(
                all.data(), Arrays.copyOfRange(all.starts(), from, to), Arrays.copyOfRange(all.ends(), from, to), null);
    }

    /** Returns a row's cells, delimited as in Hive's text. */
    byte[] raw(int row) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (int column = 0; column < columns(); column++) {
            if (column > 0) {
                joined.write(1);
            }
            joined.writeBytes(cells(column, row, row + 1).bytesAt(0));
        }
        return joined.toByteArray();
    }

    /** Lengths are run-length coded: a negative number is the complement of how often the one before repeats. */
    private BytesColumn unpack(int column) {
        Stored source = stored.get(column);
        try {
            byte[] data = file.inflate(file.readAt(source.position(), source.length()));
            DataInputBuffer lengths = buffer(source.cellLengths());
            int[] starts = new int[rows];
            int[] ends = new int[rows];
            int length = 0;
            int repeats = 0;
            int at = 0;
            for (int row = 0; row < rows; row++) {
                if (repeats == 0) {
                    int next = WritableUtils.readVInt(lengths);
                    repeats = next < 0 ? ~next : 1;
                    length = next < 0 ? length : next;
                }
                repeats--;
                if (length > data.length - at) {
                    throw Container.damaged();
                }
                starts[row] = at;
                at += length;
                ends[row] = at;
            }
            return new BytesColumn(Arrays.copyOf(data, data.length + Long.BYTES), starts, ends, null);
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    private static DataInputBuffer buffer(byte[] bytes) {
        DataInputBuffer buffer = new DataInputBuffer();
        buffer.reset(bytes, bytes.length);
        return buffer;
    }
}
