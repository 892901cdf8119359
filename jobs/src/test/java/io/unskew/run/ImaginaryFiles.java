package io.unskew.run;

import io.unskew.data.KeyEncoder;
import io.unskew.table.DataFile;
import io.unskew.table.Storage;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * Text files of any size that are computed as they are read. A file is named {@code /SHAPE/ROWS/FIRST}: the table's shape
 * and row count, and the number of the file's first row.
 */
public final class ImaginaryFiles extends RawLocalFileSystem {
    static final int ROW_BYTES = 32;
    static final int FILE_ROWS = 8_000_000;
    static final long NULL = Long.MIN_VALUE;

    enum Shape {
        /** Each key once. */
        USERS,
        /** 15% null, 5% one key, 25% another, 15% by a power law, and the rest even. */
        LOG,
        /** The same rows, with equal keys side by side. */
        SORTED_LOG;

        long key(long row, long rows) {
            if (this == USERS) {
                return row;
            }
            double place = this == LOG ? (KeyEncoder.mix(row) >>> 11) * 0x1p-53 : (double) row / rows;
            double users = rows / 5.0;
            if (place < 0.45) {
                return place < 0.15 ? NULL : place < 0.2 ? 99 : 7919;
            }
            return (long)
                    (place < 0.6 ? Math.exp(Math.log(users) * (place - 0.45) / 0.15) : (place - 0.6) / 0.4 * users);
        }
    }

    static List<DataFile> files(Shape shape, long rows, Storage storage) {
        return LongStream.iterate(0, first -> first < rows, first -> first + FILE_ROWS)
                .mapToObj(first -> new DataFile(
                        new Path("imaginary:///%s/%d/%d".formatted(shape, rows, first)),
                        Math.min(FILE_ROWS, rows - first) * ROW_BYTES,
                        0,
                        storage,
                        List.of()))
                .toList();
    }

    @Override
    public URI getUri() {
        return URI.create("imaginary:///");
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) {
        return new FSDataInputStream(new Rows(
                Shape.valueOf(path.getParent().getParent().getName()),
                Long.parseLong(path.getParent().getName()),
                Long.parseLong(path.getName())));
    }

    private static final class Rows extends FSInputStream {
        private final Shape shape;
        private final long rows;
        private final long first;
        private long position;

        Rows(Shape shape, long rows, long first) {
            this.shape = shape;
            this.rows = rows;
            this.first = first;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            int count = (int) Math.min(length, Math.min(FILE_ROWS, rows - first) * ROW_BYTES - position);
            for (int done = 0; done < count; ) {
                long key = shape.key(first + position / ROW_BYTES, rows);
                String field = key == NULL ? "\\N" : Long.toString(key);
                byte[] line = (field + "\t" + "x".repeat(ROW_BYTES - 2 - field.length()) + "\n")
                        .getBytes(StandardCharsets.UTF_8);
                int part = Math.min(count - done, ROW_BYTES - (int) (position % ROW_BYTES));
                System.arraycopy(line, (int) (position % ROW_BYTES), into, offset + done, part);
                done += part;
                position += part;
            }
            return count <= 0 && length > 0 ? -1 : count;
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public void seek(long wanted) {
            position = wanted;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public boolean seekToNewSource(long wanted) {
            return false;
        }
    }
}
