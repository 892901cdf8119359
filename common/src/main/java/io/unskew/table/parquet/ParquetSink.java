package io.unskew.table.parquet;

import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;
import static org.apache.parquet.format.Type.INT96;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Field;
import io.unskew.data.Int128;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.WideColumn;
import io.unskew.table.columnar.ColumnarFormat;
import io.unskew.table.columnar.DecimalBytes;
import io.unskew.table.columnar.WriterMarks;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TypeDefinedOrder;

/** Writes batches with the stored types and the metadata that Hive 4 itself writes on a machine in UTC. */
final class ParquetSink implements Sink {
    private final ParquetOutput output;
    private final List<LogicalTypes.Change> encodings = new ArrayList<>();

    ParquetSink(OutputStream out, Schema columns, CompressionCodec codec, long memory) throws IOException {
        FileMetaData footer = new FileMetaData().setVersion(1).setCreated_by("unskew version 1");
        footer.addToSchema(new SchemaElement("hive_schema").setNum_children(columns.size()));
        for (Field column : columns.fields()) {
            footer.addToSchema(element(column));
            footer.addToColumn_orders(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()));
            encodings.add(encoding(column));
        }
        footer.addToKey_value_metadata(new KeyValue(WriterMarks.TIME_ZONE).setValue("UTC"));
        footer.addToKey_value_metadata(new KeyValue(WriterMarks.LEGACY_OFFSETS).setValue("false"));
        footer.addToKey_value_metadata(new KeyValue(ParquetFile.PROLEPTIC).setValue("true"));
        output = new ParquetOutput(out, footer, codec, memory);
    }

    private static SchemaElement element(Field column) {
        SchemaElement element = new SchemaElement(column.name()).setRepetition_type(FieldRepetitionType.OPTIONAL);
        Type type = ColumnarFormat.writtenType(column);
        return switch (type.kind()) {
            case BOOLEAN -> element.setType(BOOLEAN);
            case TINYINT ->
                element.setType(INT32)
                        .setConverted_type(ConvertedType.INT_8)
                        .setLogicalType(LogicalType.INTEGER(new IntType((byte) Byte.SIZE, true)));
            case SMALLINT ->
                element.setType(INT32)
                        .setConverted_type(ConvertedType.INT_16)
                        .setLogicalType(LogicalType.INTEGER(new IntType((byte) Short.SIZE, true)));
            case INT, VOID -> element.setType(INT32);
            case BIGINT -> element.setType(INT64);
            case FLOAT -> element.setType(FLOAT);
            case DOUBLE -> element.setType(DOUBLE);
            case DECIMAL ->
                element.setType(FIXED_LEN_BYTE_ARRAY)
                        .setType_length(DecimalBytes.length(type.precision()))
                        .setConverted_type(ConvertedType.DECIMAL)
                        .setPrecision(type.precision())
                        .setScale(type.scale())
                        .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
            case STRING, VARCHAR, CHAR ->
                element.setType(BYTE_ARRAY)
                        .setConverted_type(ConvertedType.UTF8)
                        .setLogicalType(LogicalType.STRING(new StringType()));
            case BINARY, NESTED -> element.setType(BYTE_ARRAY);
            case DATE ->
                element.setType(INT32)
                        .setConverted_type(ConvertedType.DATE)
                        .setLogicalType(LogicalType.DATE(new DateType()));
            case TIMESTAMP -> element.setType(INT96);
        };
    }

    private static LogicalTypes.Change encoding(Field column) {
        if (column.type().layout() != Type.Layout.WIDE) {
            return LogicalTypes.Change.NONE;
        }
        if (!column.type().isDecimal()) {
            return (times, rows) -> Int96.encode((WideColumn) times, rows, column.name());
        }
        int length = DecimalBytes.length(column.type().precision());
        return (decimals, rows) -> {
            byte[] data = new byte[rows * DecimalBytes.MAX_LENGTH];
            int[] starts = new int[rows];
            int[] ends = new int[rows];
            Int128 value = new Int128();
            for (int row = 0; row < rows; row++) {
                DecimalBytes.encode(value.set(decimals, row), data, row * DecimalBytes.MAX_LENGTH);
                ends[row] = (row + 1) * DecimalBytes.MAX_LENGTH;
                starts[row] = ends[row] - length;
            }
            return new BytesColumn(data, starts, ends, decimals.nulls());
        };
    }

    @Override
    public void accept(Batch batch) {
        try {
            for (int column = 0; column < encodings.size(); column++) {
                output.chunk(column)
                        .write(encodings.get(column).apply(batch.column(column), batch.rows()), batch.rows());
            }
            output.addRows(batch.rows());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void finish() {
        try {
            output.finish();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
