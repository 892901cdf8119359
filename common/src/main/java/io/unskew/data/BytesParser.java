package io.unskew.data;

import java.util.Arrays;
import java.util.Base64;
import java.util.function.IntConsumer;

/**
 * Reads strings and binary values as Hive does: a varchar or char is cut to its length, and binary is base64, or else
 * the bytes themselves. Nothing is a misfit.
 */
final class BytesParser extends ValueParser {
    private final Type type;

    BytesParser(Type type) {
        this.type = type;
    }

    @Override
    public boolean parse(byte[] data, int from, int to, ColumnBuilder into) {
        if (type.kind() == Type.Kind.BINARY) {
            into.addBytes(decode(Arrays.copyOfRange(data, from, to)));
        } else {
            into.addBytes(data, from, end(data, from, to));
        }
        return true;
    }

    @Override
    public Column parseColumn(BytesColumn fields, int rows, IntConsumer misfitRow) {
        if (type.kind() == Type.Kind.BINARY) {
            ColumnBuilder values = new ColumnBuilder(type, rows);
            for (int row = 0; row < rows; row++) {
                if (fields.isNull(row)) {
                    values.addNull();
                } else {
                    values.addBytes(decode(fields.bytesAt(row)));
                }
            }
            return values.build();
        }
        if (type.precision() == 0) {
            return fields;
        }
        int[] ends = new int[rows];
        for (int row = 0; row < rows; row++) {
            ends[row] = end(fields.data(), fields.starts()[row], fields.ends()[row]);
        }
        return new BytesColumn(fields.data(), fields.starts(), ends, fields.nulls());
    }

    private int end(byte[] data, int from, int to) {
        int end = type.precision() == 0 ? to : Utf8.skip(data, from, to, type.precision());
        while (type.kind() == Type.Kind.CHAR && end > from && data[end - 1] == ' ') {
            end--;
        }
        return end;
    }

    private static byte[] decode(byte[] text) {
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException notBase64) {
            return text;
        }
    }
}
