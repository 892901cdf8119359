package io.unskew.table.sequence;

import io.unskew.data.Bytes;
import io.unskew.data.UnskewException;
import io.unskew.table.Storage;
import io.unskew.table.text.FieldScanner;
import io.unskew.table.text.Limits;
import io.unskew.table.text.RowDecoder;
import io.unskew.table.text.Transcoder;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** Reads the values of a SequenceFile in chunks, and splits them into fields. Hive ignores the keys. */
final class Records implements FieldScanner.Origin {
    private static final int CHUNK = 128 << 10;
    private static final String TEXT = "org.apache.hadoop.io.Text";
    private static final String BYTES = "org.apache.hadoop.io.BytesWritable";

    private final Container file;
    private final UnaryOperator<byte[]> toUtf8;
    private final long start;
    private final DataInputBuffer values = new DataInputBuffer();
    private int valuesLeft;
    private boolean ended;

    Records(Container file, Storage storage) throws IOException {
        this.file = file;
        toUtf8 = Transcoder.toUtf8(storage);
        start = file.position();
        if (!file.valueClass().equals(TEXT) && !file.valueClass().equals(BYTES)) {
            throw new UnskewException(
                    "%s holds values of the class %s. Only SequenceFiles of Text or BytesWritable rows can be read"
                            .formatted(
                                    file.name(),
                                    RowDecoder.show(file.valueClass()
                                            .substring(file.valueClass().lastIndexOf('.') + 1))));
        }
    }

    /** Scans up to {@code most} further records, or returns false at the end of the slice. */
    boolean scanNext(FieldScanner scanner, int most) throws IOException {
        byte[] chunk = new byte[FieldScanner.SLACK];
        int[] ends = new int[most];
        int count = 0;
        int used = 0;
        for (byte[] value; count < most && used < CHUNK && (value = next()) != null; ) {
            chunk = Bytes.withRoom(chunk, (long) used + value.length + FieldScanner.SLACK);
            System.arraycopy(value, 0, chunk, used, value.length);
            used += value.length;
            ends[count++] = used;
        }
        scanner.scanRecords(chunk, ends, count);
        return count > 0;
    }

    /** How many records are unpacked but not yet scanned. */
    int leftInBlock() {
        return valuesLeft;
    }

    @Override
    public String place(long record, int offset) {
        return file.name() + ", record " + (record + 1) + " after byte " + start;
    }

    private byte @Nullable [] next() throws IOException {
        while (valuesLeft == 0) {
            int size = ended ? Container.END : file.next();
            ended = size == Container.END;
            if (ended) {
                return null;
            }
            byte[] plain = file.inflate(file.hasBlocks() ? blockValues() : recordValue(size));
            values.reset(plain, plain.length);
            valuesLeft = file.hasBlocks() ? size : 1;
        }
        valuesLeft--;
        int length = file.valueClass().equals(TEXT) ? WritableUtils.readVInt(values) : values.readInt();
        if (length < 0 || length > values.available()) {
            throw Container.damaged();
        }
        if (length > Limits.LINE_BYTES) {
            throw Limits.lineTooLong(file.name() + ", before byte " + file.position());
        }
        return toUtf8.apply(values.readNBytes(length));
    }

    private byte[] recordValue(int recordLength) throws IOException {
        int keyLength = file.readInt();
        file.skip(keyLength);
        return file.read(recordLength - keyLength);
    }

    /** A block has four buffers: the keys' lengths, the keys, the values' lengths and the values. */
    private byte[] blockValues() throws IOException {
        for (int buffer = 0; buffer < 3; buffer++) {
            file.skip(file.readVarInt());
        }
        return file.read(file.readVarInt());
    }
}
