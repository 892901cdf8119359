package io.unskew.table.parquet;

import static java.util.Objects.requireNonNull;

import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.data.WideColumn;
import io.unskew.table.columnar.DecimalBytes;
import io.unskew.table.columnar.StoredTime;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;

/** The Hive type of a leaf, and how its stored values become values of that type. */
final class LogicalTypes {
    /** Changes one column of a batch. */
    interface Change {
        Change NONE = (column, _) -> column;

        Column apply(Column column, int rows);
    }

    /** @param counted the meaning of dates and of 64-bit timestamps */
    record Times(StoredTime dates, StoredTime counted, StoredTime int96) {}

    private LogicalTypes() {}

    static Type of(Leaf leaf) {
        SchemaElement element = leaf.element();
        LogicalType logical = leaf.logical();
        ConvertedType converted = element.getConverted_type();
        if (logical.isSetUNKNOWN()) {
            return Type.VOID;
        }
        if (leaf.isDecimal()) {
            int precision = logical.isSetDECIMAL() ? logical.getDECIMAL().getPrecision() : element.getPrecision();
            int scale = logical.isSetDECIMAL() ? logical.getDECIMAL().getScale() : element.getScale();
            return DecimalBytes.type(precision, scale);
        }
        return switch (leaf.stored()) {
            case BOOLEAN -> Type.BOOLEAN;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case INT96 -> Type.TIMESTAMP;
            case INT32 -> logical.isSetDATE() || converted == ConvertedType.DATE ? Type.DATE : integer(leaf);
            case INT64 ->
                unitsPerSecond(leaf) > 0 ? Type.TIMESTAMP : leaf.isUnsigned() ? Type.decimal(20, 0) : Type.BIGINT;
            case BYTE_ARRAY -> {
                boolean text = logical.isSetSTRING()
                        || logical.isSetENUM()
                        || logical.isSetJSON()
                        || converted == ConvertedType.UTF8
                        || converted == ConvertedType.ENUM
                        || converted == ConvertedType.JSON;
                yield text ? Type.STRING : Type.BINARY;
            }
            case FIXED_LEN_BYTE_ARRAY ->
                logical.isSetUUID() ? Type.STRING : logical.isSetFLOAT16() ? Type.FLOAT : Type.BINARY;
        };
    }

    private static Type integer(Leaf leaf) {
        int bits = leaf.logical().isSetINTEGER()
                ? leaf.logical().getINTEGER().getBitWidth()
                : switch (leaf.element().getConverted_type()) {
                    case INT_8, UINT_8 -> Byte.SIZE;
                    case INT_16, UINT_16 -> Short.SIZE;
                    case null, default -> Integer.SIZE;
                };
        return switch (leaf.isUnsigned() ? 2 * bits : bits) {
            case Byte.SIZE -> Type.TINYINT;
            case Short.SIZE -> Type.SMALLINT;
            case Integer.SIZE -> Type.INT;
            default -> Type.BIGINT;
        };
    }

    /** Returns 0 for a leaf that is no 64-bit timestamp. */
    private static long unitsPerSecond(Leaf leaf) {
        if (leaf.logical().isSetTIMESTAMP()) {
            TimeUnit unit = requireNonNull(leaf.logical().getTIMESTAMP().getUnit());
            return unit.isSetMILLIS() ? 1_000 : unit.isSetMICROS() ? 1_000_000 : StoredTime.NANOS;
        }
        return switch (leaf.element().getConverted_type()) {
            case TIMESTAMP_MILLIS -> 1_000;
            case TIMESTAMP_MICROS -> 1_000_000;
            case null, default -> 0;
        };
    }

    /** Returns how the values of a 64-bit timestamp are read. */
    static StoredTime counted(Leaf leaf, Times times) {
        boolean local = leaf.logical().isSetTIMESTAMP()
                && !leaf.logical().getTIMESTAMP().isIsAdjustedToUTC();
        return local ? times.counted().local() : times.counted();
    }

    static Change decoding(Leaf leaf, Supplier<Times> times) {
        Type type = of(leaf);
        return switch (type.kind()) {
            case VOID -> (_, rows) -> Column.allNull(type, rows);
            case DATE -> {
                StoredTime time = times.get().dates();
                yield (column, rows) -> time.dates((LongColumn) column, rows);
            }
            case TIMESTAMP -> {
                StoredTime time = leaf.isInt96() ? times.get().int96() : counted(leaf, times.get());
                long perSecond = unitsPerSecond(leaf);
                yield leaf.isInt96()
                        ? (column, rows) -> Int96.decode((BytesColumn) column, rows, time)
                        : (column, rows) -> time.timestamps((LongColumn) column, rows, perSecond);
            }
            case DECIMAL -> {
                if (leaf.physical().holder().layout() == Type.Layout.BYTES) {
                    yield (column, rows) -> DecimalBytes.decode((BytesColumn) column, rows, type);
                }
                long sign = leaf.isUnsigned() ? 0 : -1;
                yield type.layout() == Type.Layout.LONG
                        ? Change.NONE
                        : (column, rows) -> widen((LongColumn) column, rows, sign);
            }
            case BIGINT -> leaf.isUnsigned() ? LogicalTypes::unsignedInts : Change.NONE;
            case FLOAT ->
                leaf.physical() == Leaf.Physical.FIXED ? eachValue(type, LogicalTypes::addFloat16) : Change.NONE;
            case STRING ->
                leaf.physical() == Leaf.Physical.FIXED ? eachValue(type, LogicalTypes::addUuid) : Change.NONE;
            default -> Change.NONE;
        };
    }

    private static Column widen(LongColumn column, int rows, long signMask) {
        long[] high = new long[rows];
        for (int row = 0; row < rows; row++) {
            high[row] = (column.values()[row] >> 63) & signMask;
        }
        return new WideColumn(high, column.values(), column.nulls());
    }

    private static Column unsignedInts(Column column, int rows) {
        long[] values = Arrays.copyOf(((LongColumn) column).values(), rows);
        for (int row = 0; row < rows; row++) {
            values[row] &= 0xFFFF_FFFFL;
        }
        return new LongColumn(values, column.nulls());
    }

    private static void addFloat16(ByteBuffer value, ColumnBuilder into) {
        into.addDouble(Float.float16ToFloat(Short.reverseBytes(value.getShort())));
    }

    private static void addUuid(ByteBuffer value, ColumnBuilder into) {
        into.addBytes(new UUID(value.getLong(), value.getLong()).toString().getBytes(StandardCharsets.US_ASCII));
    }

    private static Change eachValue(Type type, BiConsumer<ByteBuffer, ColumnBuilder> add) {
        return (column, rows) -> {
            BytesColumn stored = (BytesColumn) column;
            ByteBuffer value = ByteBuffer.wrap(stored.data());
            ColumnBuilder into = new ColumnBuilder(type, rows);
            for (int row = 0; row < rows; row++) {
                if (stored.isNull(row)) {
                    into.addNull();
                } else {
                    add.accept(value.position(stored.starts()[row]), into);
                }
            }
            return into.build();
        };
    }
}
