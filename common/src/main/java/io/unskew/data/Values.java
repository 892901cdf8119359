package io.unskew.data;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Single values as objects, for literals, partition values and other cold paths: {@code Boolean}, {@code Long} for
 * every integer, {@code Double} for float and double, {@code BigDecimal}, {@code String}, {@code byte[]} for binary,
 * {@code LocalDate} and {@code LocalDateTime}.
 */
public final class Values {
    private Values() {}

    public static @Nullable Object get(Type type, Column column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        return switch (column) {
            case BytesColumn bytes -> type.isText() ? bytes.stringAt(row) : bytes.bytesAt(row);
            case WideColumn wides ->
                type.isDecimal()
                        ? new BigDecimal(unscaled(wides.high()[row], wides.low()[row]), type.scale())
                        : LocalDateTime.ofEpochSecond(wides.high()[row], (int) wides.low()[row], ZoneOffset.UTC);
            case LongColumn longs ->
                switch (type.kind()) {
                    case BOOLEAN -> longs.values()[row] != 0;
                    case FLOAT, DOUBLE -> longs.doubleAt(row);
                    case DECIMAL -> BigDecimal.valueOf(longs.values()[row], type.scale());
                    case DATE -> LocalDate.ofEpochDay(longs.values()[row]);
                    default -> longs.values()[row];
                };
        };
    }

    /** Adds a value that fits the type as it is: nothing is rounded or cut. */
    public static void add(Type type, ColumnBuilder builder, @Nullable Object value) {
        switch (value) {
            case null -> builder.addNull();
            case Boolean truth -> builder.addLong(truth ? 1 : 0);
            case Long number -> builder.addLong(number);
            case Double number -> builder.addDouble(number);
            case String text -> builder.addBytes(text.getBytes(StandardCharsets.UTF_8));
            case byte[] bytes -> builder.addBytes(bytes);
            case LocalDate date -> builder.addLong(date.toEpochDay());
            case LocalDateTime time -> builder.addWide(time.toEpochSecond(ZoneOffset.UTC), time.getNano());
            case BigDecimal number -> {
                BigInteger unscaled =
                        number.setScale(type.scale(), RoundingMode.UNNECESSARY).unscaledValue();
                if (type.layout() == Type.Layout.LONG) {
                    builder.addLong(unscaled.longValueExact());
                } else {
                    builder.addWide(unscaled.shiftRight(Long.SIZE).longValueExact(), unscaled.longValue());
                }
            }
            default -> throw new IllegalArgumentException("not a value of " + type + ": " + value.getClass());
        }
    }

    /** Returns a column that repeats one value. */
    public static Column repeat(Type type, @Nullable Object value, int rows) {
        ColumnBuilder builder = new ColumnBuilder(type, 1);
        add(type, builder, value);
        return builder.build().gather(new int[rows], rows);
    }

    public static Batch batch(List<Type> types, List<? extends List<? extends @Nullable Object>> rows) {
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < types.size(); index++) {
            ColumnBuilder builder = new ColumnBuilder(types.get(index), rows.size());
            for (List<? extends @Nullable Object> row : rows) {
                add(types.get(index), builder, row.get(index));
            }
            columns.add(builder.build());
        }
        return new Batch(columns, rows.size());
    }

    public static List<@Nullable Object> row(List<Type> types, Batch batch, int row) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int index = 0; index < types.size(); index++) {
            values.add(get(types.get(index), batch.column(index), row));
        }
        return values;
    }

    /** Returns the number that two halves of a wide decimal spell. */
    public static BigInteger unscaled(long high, long low) {
        return high == low >> 63
                ? BigInteger.valueOf(low)
                : new BigInteger(ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(high)
                        .putLong(low)
                        .array());
    }
}
