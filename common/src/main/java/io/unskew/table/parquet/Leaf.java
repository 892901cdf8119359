package io.unskew.table.parquet;

import static java.util.Objects.requireNonNull;

import io.unskew.data.Type;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;

/**
 * A column that has pages: a plain column, or one primitive part of a nested one.
 *
 * @param width the bytes of a plain value, or 0 if each has a length in front
 */
record Leaf(
        List<String> path, SchemaElement element, Physical physical, int width, int maxRepetition, int maxDefinition) {
    /** How stored values are held: {@code FIXED} and {@code BYTES} in a {@link BytesColumn}, the rest as longs. */
    enum Physical {
        BOOLEAN,
        INT32,
        INT64,
        FLOAT,
        DOUBLE,
        /** A decimal in at most eight big-endian bytes. */
        SHORT_DECIMAL,
        FIXED,
        BYTES;

        /** Returns a type whose columns can hold the stored values. */
        Type holder() {
            return this == FIXED || this == BYTES ? Type.BINARY : Type.BIGINT;
        }
    }

    /** How the values sort, as statistics must say it. */
    enum Order {
        SIGNED,
        FLOATING,
        UNSIGNED_BYTES,
        /** Big-endian two's complement of one length. */
        SIGNED_BYTES,
        /** No order that the stored values have as we hold them, so bounds are neither written nor trusted. */
        NONE
    }

    static Leaf of(List<String> path, SchemaElement element, int maxRepetition, int maxDefinition) {
        int length = element.getType_length();
        org.apache.parquet.format.Type stored = requireNonNull(element.getType());
        Physical physical = switch (stored) {
            case BOOLEAN -> Physical.BOOLEAN;
            case INT32 -> Physical.INT32;
            case INT64 -> Physical.INT64;
            case FLOAT -> Physical.FLOAT;
            case DOUBLE -> Physical.DOUBLE;
            case INT96 -> Physical.FIXED;
            case BYTE_ARRAY -> Physical.BYTES;
            case FIXED_LEN_BYTE_ARRAY ->
                isDecimal(element) && length <= Long.BYTES ? Physical.SHORT_DECIMAL : Physical.FIXED;
        };
        int width = switch (stored) {
            case BOOLEAN -> 1;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> Int96.WIDTH;
            case BYTE_ARRAY -> 0;
            case FIXED_LEN_BYTE_ARRAY -> length;
        };
        if (width <= 0 && physical != Physical.BYTES) {
            throw new IllegalArgumentException("column " + path + " has values of no length");
        }
        return new Leaf(path, element, physical, width, maxRepetition, maxDefinition);
    }

    private static boolean isDecimal(SchemaElement element) {
        return element.getConverted_type() == ConvertedType.DECIMAL
                || logical(element).isSetDECIMAL();
    }

    private static LogicalType logical(SchemaElement element) {
        return Objects.requireNonNullElseGet(element.getLogicalType(), LogicalType::new);
    }

    /** Returns the annotation, with nothing set if there is none. */
    LogicalType logical() {
        return logical(element);
    }

    org.apache.parquet.format.Type stored() {
        return requireNonNull(element.getType());
    }

    boolean isDecimal() {
        return isDecimal(element);
    }

    boolean isInt96() {
        return element.getType() == org.apache.parquet.format.Type.INT96;
    }

    boolean isUnsigned() {
        if (logical().isSetINTEGER()) {
            return !logical().getINTEGER().isIsSigned();
        }
        return String.valueOf(element.getConverted_type()).startsWith("UINT");
    }

    Order order() {
        return switch (physical) {
            case BOOLEAN, SHORT_DECIMAL -> Order.SIGNED;
            case INT32, INT64 -> isUnsigned() ? Order.NONE : Order.SIGNED;
            case FLOAT, DOUBLE -> Order.FLOATING;
            case FIXED -> isDecimal() ? Order.SIGNED_BYTES : Order.NONE;
            case BYTES -> {
                boolean plain = !element.isSetLogicalType() || logical().isSetSTRING();
                yield plain && !isDecimal() ? Order.UNSIGNED_BYTES : Order.NONE;
            }
        };
    }
}
