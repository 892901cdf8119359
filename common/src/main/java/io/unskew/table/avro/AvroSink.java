package io.unskew.table.avro;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.Field;
import io.unskew.data.Int128;
import io.unskew.data.LongColumn;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import io.unskew.data.ValueText;
import io.unskew.data.WideColumn;
import io.unskew.table.columnar.ColumnarFormat;
import io.unskew.table.columnar.DecimalBytes;
import io.unskew.table.columnar.StoredTime;
import io.unskew.table.columnar.WriterMarks;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.avro.SchemaParseException;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Writes batches with the types and the metadata that Hive 4 itself writes on a machine in UTC. */
final class AvroSink implements Sink {
    private final Schema columns;
    private final Type.Kind[] kinds;
    private final String timestampType;
    private final long unitsPerSecond;
    private final DataFileWriter<Column[]> writer;
    private final Int128 decimal = new Int128();
    private final byte[] decimalBytes = new byte[DecimalBytes.MAX_LENGTH];
    private int row;

    AvroSink(OutputStream out, Schema columns, CodecFactory codec, String timestampUnit) throws IOException {
        this.columns = columns;
        kinds = columns.fields().stream()
                .map(column -> ColumnarFormat.writtenType(column).kind())
                .toArray(Type.Kind[]::new);
        timestampType = "timestamp-" + timestampUnit;
        unitsPerSecond = AvroTypes.unitsPerSecond(timestampType);
        if (unitsPerSecond == 0) {
            throw new UsageException(
                    "--write %s=%s: use millis, micros or nanos".formatted(AvroFormat.TIMESTAMPS, timestampUnit));
        }
        writer = new DataFileWriter<>(new DatumWriter<>() {
            @Override
            public void setSchema(org.apache.avro.Schema schema) {}

            @Override
            public void write(Column[] batch, Encoder encoder) throws IOException {
                for (int column = 0; column < batch.length; column++) {
                    writeValue(column, batch[column], encoder);
                }
            }
        });
        writer.setEncoder(block -> EncoderFactory.get().binaryEncoder(block, null));
        writer.setFlushOnEveryBlock(false);
        writer.setCodec(codec)
                .setMeta(WriterMarks.TIME_ZONE, "UTC")
                .setMeta(WriterMarks.LEGACY_OFFSETS, "false")
                .setMeta(AvroFile.PROLEPTIC, "true")
                .create(
                        org.apache.avro.Schema.createRecord(
                                "row",
                                null,
                                null,
                                false,
                                columns.fields().stream().map(this::field).toList()),
                        out);
    }

    private org.apache.avro.Schema.Field field(Field column) {
        try {
            return AvroTypes.field(column, timestampType);
        } catch (SchemaParseException invalid) {
            throw new UnskewException(
                    "Avro cannot name a column '%s': it allows only letters, digits and _. Rename it with AS."
                            .formatted(column.name()),
                    invalid);
        }
    }

    @Override
    public void accept(Batch batch) {
        Column[] values = batch.columns().toArray(Column[]::new);
        try {
            for (row = 0; row < batch.rows(); row++) {
                writer.append(values);
            }
        } catch (DataFileWriter.AppendWriteException failure) {
            throw failure.getCause() instanceof UnskewException refused ? refused : failure;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void writeValue(int position, Column column, Encoder out) throws IOException {
        if (column.isNull(row)) {
            out.writeIndex(0);
            return;
        }
        out.writeIndex(1);
        switch (kinds[position]) {
            case BOOLEAN -> out.writeBoolean(((LongColumn) column).values()[row] != 0);
            case FLOAT -> out.writeFloat((float) ((LongColumn) column).doubleAt(row));
            case DOUBLE -> out.writeDouble(((LongColumn) column).doubleAt(row));
            case TIMESTAMP -> out.writeLong(units(position, (WideColumn) column));
            case DECIMAL -> {
                int length = DecimalBytes.encode(decimal.set(column, row), decimalBytes, 0);
                out.writeBytes(decimalBytes, decimalBytes.length - length, length);
            }
            case STRING, VARCHAR, CHAR, BINARY, NESTED -> {
                BytesColumn bytes = (BytesColumn) column;
                out.writeBytes(bytes.data(), bytes.starts()[row], bytes.length(row));
            }
            // An int is encoded as the long of the same value is.
            case VOID, TINYINT, SMALLINT, INT, BIGINT, DATE -> out.writeLong(((LongColumn) column).values()[row]);
        }
    }

    private long units(int position, WideColumn times) {
        long seconds = times.high()[row];
        long nanos = times.low()[row];
        long nanosPerUnit = StoredTime.NANOS / unitsPerSecond;
        if (nanos % nanosPerUnit != 0 || Math.abs(seconds) >= Long.MAX_VALUE / unitsPerSecond) {
            throw new UnskewException(
                    "Avro's %s cannot hold %s (column %s). Use --format parquet or orc, or --write %s=micros or nanos, which Hive does not read."
                            .formatted(
                                    timestampType,
                                    ValueText.print(
                                            Type.TIMESTAMP,
                                            LocalDateTime.ofEpochSecond(seconds, (int) nanos, ZoneOffset.UTC)),
                                    columns.field(position).name(),
                                    AvroFormat.TIMESTAMPS));
        }
        return seconds * unitsPerSecond + nanos / nanosPerUnit;
    }

    @Override
    public void finish() {
        try {
            writer.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
