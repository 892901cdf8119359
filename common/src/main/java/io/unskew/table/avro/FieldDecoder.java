package io.unskew.table.avro;

import io.unskew.data.Bytes;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.LongColumn;
import io.unskew.data.Type;
import io.unskew.table.columnar.DecimalBytes;
import io.unskew.table.columnar.StoredTime;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;

/** Reads one field of each record into a column, or passes over it. */
final class FieldDecoder {
    private final Schema declared;
    private final Schema schema;
    private final Schema.Type kind;
    private final Type type;
    private final boolean wanted;
    /** For each branch of a union, whether it is null; empty for a field that is no union. */
    private final boolean[] nullBranches;

    private final List<byte[]> symbols;
    private byte[] scratch = {};
    private ColumnBuilder into;

    FieldDecoder(Schema declared, Type type, boolean wanted) {
        this.declared = declared;
        this.type = type;
        this.wanted = wanted;
        schema = AvroTypes.withoutNull(declared);
        kind = schema.getType();
        nullBranches = new boolean[declared.isUnion() ? declared.getTypes().size() : 0];
        for (int branch = 0; branch < nullBranches.length; branch++) {
            nullBranches[branch] = declared.getTypes().get(branch).getType() == Schema.Type.NULL;
        }
        symbols = kind == Schema.Type.ENUM
                ? schema.getEnumSymbols().stream()
                        .map(symbol -> symbol.getBytes(StandardCharsets.UTF_8))
                        .toList()
                : List.of();
        into = newBuilder(1);
    }

    private ColumnBuilder newBuilder(int rows) {
        return new ColumnBuilder(
                switch (kind) {
                    case STRING, BYTES, FIXED, ENUM -> Type.BINARY;
                    default -> Type.BIGINT;
                },
                rows);
    }

    /** Returns the bytes of text that it has kept. */
    int read(BinaryDecoder in) throws IOException {
        if (!wanted) {
            GenericDatumReader.skip(declared, in);
            return 0;
        }
        if (nullBranches.length > 0 && nullBranches[in.readIndex()]) {
            into.addNull();
            return 0;
        }
        switch (kind) {
            case BOOLEAN -> into.addLong(in.readBoolean() ? 1 : 0);
            case INT -> into.addLong(in.readInt());
            case LONG -> into.addLong(in.readLong());
            case FLOAT -> into.addDouble(in.readFloat());
            case DOUBLE -> into.addDouble(in.readDouble());
            case ENUM -> into.addBytes(symbols.get(in.readEnum()));
            case STRING, BYTES -> {
                return readBytes(in, in.readInt());
            }
            case FIXED -> {
                return readBytes(in, schema.getFixedSize());
            }
            default -> into.addNull();
        }
        return 0;
    }

    private int readBytes(BinaryDecoder in, int length) throws IOException {
        if (length > scratch.length) {
            if (length > in.inputStream().available()) {
                throw new EOFException("a value is longer than its block");
            }
            scratch = Bytes.withRoom(scratch, length);
        }
        in.readFixed(scratch, 0, length);
        into.addBytes(scratch, 0, length);
        return length;
    }

    /** Hands over the values read so far. */
    Column take(int rows, Supplier<StoredTime> time) {
        Column stored = into.build();
        into = newBuilder(rows);
        return switch (type.kind()) {
            case DECIMAL -> DecimalBytes.decode((BytesColumn) stored, rows, type);
            case DATE -> time.get().dates((LongColumn) stored, rows);
            case TIMESTAMP -> {
                String logical = AvroTypes.logicalType(schema);
                StoredTime meaning =
                        logical.startsWith("local") ? new StoredTime(ZoneOffset.UTC, false, false) : time.get();
                yield meaning.timestamps((LongColumn) stored, rows, AvroTypes.unitsPerSecond(logical));
            }
            default -> stored;
        };
    }
}
