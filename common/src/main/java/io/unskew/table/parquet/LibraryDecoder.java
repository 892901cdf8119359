package io.unskew.table.parquet;

import io.unskew.data.Column;
import io.unskew.data.ColumnBuilder;
import io.unskew.data.Int128;
import io.unskew.table.columnar.DecimalBytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;

/** Reads the rarer encodings (deltas, byte stream split, runs of booleans) value by value, through parquet-java. */
final class LibraryDecoder implements ValueDecoder {
    private final Leaf leaf;
    private final ValuesReader reader;
    private final Int128 decimal = new Int128();

    LibraryDecoder(Leaf leaf, String encoding, int entries, ByteBuffer values) throws IOException {
        this.leaf = leaf;
        PrimitiveTypeName kind = leaf.physical() == Leaf.Physical.BYTES
                ? PrimitiveTypeName.BINARY
                : PrimitiveTypeName.valueOf(leaf.stored().name());
        PrimitiveType type = new PrimitiveType(
                Repetition.OPTIONAL, kind, leaf.width(), leaf.element().getName());
        ColumnDescriptor column = new ColumnDescriptor(
                leaf.path().toArray(String[]::new), type, leaf.maxRepetition(), leaf.maxDefinition());
        reader = Encoding.valueOf(encoding).getValuesReader(column, ValuesType.VALUES);
        reader.initFromPage(entries, ByteBufferInputStream.wrap(values));
    }

    @Override
    public Column read(int count) {
        ColumnBuilder into = new ColumnBuilder(leaf.physical().holder(), count);
        for (int i = 0; i < count; i++) {
            switch (leaf.physical()) {
                case BOOLEAN -> into.addLong(reader.readBoolean() ? 1 : 0);
                case INT32 -> into.addLong(reader.readInteger());
                case INT64 -> into.addLong(reader.readLong());
                case FLOAT -> into.addDouble(reader.readFloat());
                case DOUBLE -> into.addDouble(reader.readDouble());
                case FIXED, BYTES -> into.addBytes(reader.readBytes().getBytesUnsafe());
                case SHORT_DECIMAL -> {
                    DecimalBytes.decode(reader.readBytes().getBytesUnsafe(), 0, leaf.width(), decimal);
                    into.addLong(decimal.low());
                }
            }
        }
        return into.build();
    }
}
