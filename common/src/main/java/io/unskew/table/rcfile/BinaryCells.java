package io.unskew.table.rcfile;

import io.unskew.data.BytesColumn;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.Type;
import io.unskew.data.ValueText;
import io.unskew.table.sequence.Container;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Base64;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.WritableUtils;

/**
 * Spells the cells of Hive's {@code LazyBinaryColumnarSerDe} as text, so that they are fitted to the table's types, and
 * refused, by the same rules as any field.
 */
final class BinaryCells {
    /** An empty cell is null, so the empty string is this one byte, which is not UTF-8. */
    private static final byte EMPTY_STRING = (byte) 0xbf;

    private static final byte[] DAMAGED = "(binary data of another type)".getBytes(StandardCharsets.UTF_8);
    private static final int NANO_DIGITS = 9;

    private BinaryCells() {}

    /** The zone is that of timestamps, which Hive before 3.1 stored as instants. */
    static BytesColumn spell(Type type, BytesColumn cells, int rows, ZoneId zone) {
        ColumnBuilder text = new ColumnBuilder(Type.STRING, rows);
        DataInputBuffer in = new DataInputBuffer();
        for (int row = 0; row < rows; row++) {
            int start = cells.starts()[row];
            int length = cells.length(row);
            if (length == 0) {
                text.addNull();
            } else if (type.isText()) {
                text.addBytes(
                        cells.data(),
                        start,
                        length == 1 && cells.data()[start] == EMPTY_STRING ? start : start + length);
            } else {
                in.reset(cells.data(), start, length);
                text.addBytes(spell(type, in, zone));
            }
        }
        return (BytesColumn) text.build();
    }

    private static byte[] spell(Type type, DataInputBuffer in, ZoneId zone) {
        try {
            String text = switch (type.kind()) {
                case BOOLEAN -> Boolean.toString(in.readBoolean());
                case TINYINT -> Byte.toString(in.readByte());
                case SMALLINT -> Short.toString(in.readShort());
                case INT, BIGINT -> Long.toString(WritableUtils.readVLong(in));
                case FLOAT -> Float.toString(in.readFloat());
                case DOUBLE -> Double.toString(in.readDouble());
                case DECIMAL -> decimal(in).toPlainString();
                case DATE -> LocalDate.ofEpochDay(WritableUtils.readVInt(in)).toString();
                case TIMESTAMP -> ValueText.print(type, LocalDateTime.ofInstant(instant(in), zone));
                default -> Base64.getEncoder().encodeToString(in.readAllBytes());
            };
            return in.available() == 0 ? text.getBytes(StandardCharsets.UTF_8) : DAMAGED;
        } catch (IOException | DateTimeException _) {
            return DAMAGED;
        }
    }

    private static BigDecimal decimal(DataInputBuffer in) throws IOException {
        int scale = WritableUtils.readVIntInRange(in, -Type.MAX_PRECISION, Type.MAX_PRECISION);
        int length = WritableUtils.readVInt(in);
        if (length < 1 || length != in.available()) {
            throw Container.damaged();
        }
        return new BigDecimal(new BigInteger(in.readAllBytes()), scale);
    }

    /**
     * An int holds the low 31 bits of the seconds, and its sign says that the nanoseconds follow, with their digits
     * reversed. Where those are complemented, the high bits of the seconds follow too.
     */
    private static Instant instant(DataInputBuffer in) throws IOException {
        int first = in.readInt();
        long seconds = first & Integer.MAX_VALUE;
        int reversed = first < 0 ? WritableUtils.readVInt(in) : 0;
        if (reversed < 0) {
            reversed = ~reversed;
            seconds |= WritableUtils.readVLong(in) << (Integer.SIZE - 1);
        }
        int nanos = 0;
        for (int digit = 0; digit < NANO_DIGITS; digit++, reversed /= 10) {
            nanos = nanos * 10 + reversed % 10;
        }
        return Instant.ofEpochSecond(seconds, nanos);
    }
}
