package io.unskew.table.sequence;

import io.unskew.data.UnskewException;
import io.unskew.table.FileSlice;
import io.unskew.table.FileSystems;
import io.unskew.table.text.Codec;
import io.unskew.table.text.RowDecoder;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.WritableUtils;

/**
 * The header, sync marks and compression that SequenceFile and RCFile share. Hadoop's reader is not used: it needs a
 * native library for zstd, and takes a file that is cut inside a block for a whole one.
 *
 * <p>A slice owns the records after each sync mark that starts in it, and the first slice those before any mark.
 */
public final class Container implements Closeable {
    public static final int END = -1;
    /** The most that one record, block or column of a row group may take in memory. */
    private static final int MAX_BUFFER = 256 << 20;

    private static final int VERSION = 6;
    private static final int SYNC = 16;
    private static final int MARK = Integer.BYTES + SYNC;
    private static final int SCAN = 8192;

    private final FSDataInputStream in;
    private final FileSlice slice;
    private final long length;
    private final Map<String, String> metadata = new HashMap<>();
    private final String valueClass;
    private final boolean blocks;
    private final Codec codec;
    /** An int of -1, then the file's own sixteen bytes. */
    private final byte[] mark;

    private Container(FSDataInputStream in, FileSlice slice) throws IOException {
        this.in = in;
        this.slice = slice;
        length = slice.file().length();
        String magic = new String(read(4), StandardCharsets.ISO_8859_1);
        boolean sequence = magic.equals("SEQ" + (char) VERSION);
        if (!sequence && !magic.equals("RCF\1")) {
            throw new UnskewException(
                    "%s is not a SequenceFile or an RCFile, as its table says. Declare the right format, or move the file out"
                            .formatted(name()));
        }
        if (sequence) {
            text();
        }
        valueClass = sequence ? text() : "RCFile";
        boolean compressed = in.readBoolean();
        blocks = sequence && in.readBoolean();
        codec = compressed ? codec(text()) : Codec.NONE;
        for (int left = in.readInt(); left > 0; left--) {
            metadata.put(text(), text());
        }
        mark = ByteBuffer.allocate(MARK).putInt(-1).put(read(SYNC)).array();
        if (slice.start() > 0) {
            in.seek(nextMark(Math.max(slice.start(), in.getPos())));
        }
    }

    public static Container open(Configuration conf, FileSlice slice) throws IOException {
        FSDataInputStream in =
                FileSystems.of(conf, slice.file().path()).open(slice.file().path());
        try {
            return new Container(in, slice);
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    public static IOException damaged() {
        return new IOException("a record does not have the length or the form that it should");
    }

    public UnskewException unreadable(IOException cause) {
        return FileSystems.unreadable(slice.file().path(), cause);
    }

    public String name() {
        return FileSystems.display(slice.file().path());
    }

    public String valueClass() {
        return valueClass;
    }

    public Optional<String> metadata(String key) {
        return Optional.ofNullable(metadata.get(key));
    }

    public boolean hasBlocks() {
        return blocks;
    }

    public long position() throws IOException {
        return in.getPos();
    }

    /** Returns the next record's length, or in a file of blocks the next block's record count; {@link #END} after the slice. */
    public int next() throws IOException {
        while (in.getPos() < length) {
            long start = in.getPos();
            int first = in.readInt();
            if (first >= 0 && !blocks) {
                return first;
            }
            if (first != -1 || !Arrays.equals(read(SYNC), 0, SYNC, mark, Integer.BYTES, MARK)) {
                throw damaged();
            }
            if (start >= slice.end()) {
                return END;
            }
            if (blocks && in.getPos() < length) {
                return readVarInt();
            }
        }
        return END;
    }

    public int readInt() throws IOException {
        return in.readInt();
    }

    public int readVarInt() throws IOException {
        return requireSize(WritableUtils.readVInt(in));
    }

    public byte[] read(int count) throws IOException {
        requireLeft(count);
        byte[] bytes = new byte[count];
        in.readFully(bytes);
        return bytes;
    }

    /** Reads elsewhere, without moving on. */
    public byte[] readAt(long position, int count) throws IOException {
        byte[] bytes = new byte[requireSize(count)];
        in.readFully(position, bytes);
        return bytes;
    }

    public void skip(int count) throws IOException {
        requireLeft(count);
        in.seek(in.getPos() + count);
    }

    public byte[] inflate(byte[] stored) throws IOException {
        if (codec == Codec.NONE || stored.length == 0) {
            return stored;
        }
        try (InputStream plain = codec.decompress(new ByteArrayInputStream(stored))) {
            byte[] bytes = plain.readNBytes(MAX_BUFFER + 1);
            requireSize(bytes.length);
            return bytes;
        }
    }

    /** Scales a count of the rows read so far to the whole file. */
    public long scale(long rows) throws IOException {
        return Math.round((double) rows * length / in.getPos());
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private String text() throws IOException {
        return new String(read(readVarInt()), StandardCharsets.UTF_8);
    }

    private Codec codec(String hadoopClass) {
        return Codec.ofHadoopClass(hadoopClass)
                .orElseThrow(() -> new UnskewException("%s is compressed with %s, which is not supported"
                        .formatted(name(), RowDecoder.show(hadoopClass))));
    }

    private long nextMark(long from) throws IOException {
        for (long start = from; start < slice.end() && start + MARK <= length; start += SCAN) {
            byte[] window = readAt(start, (int) Math.min(SCAN + MARK - 1, length - start));
            for (int at = 0; at + MARK <= window.length; at++) {
                if (window[at] == -1 && Arrays.equals(window, at, at + MARK, mark, 0, MARK)) {
                    return start + at;
                }
            }
        }
        return length;
    }

    private void requireLeft(int count) throws IOException {
        if (count > length - in.getPos()) {
            throw new EOFException();
        }
        requireSize(count);
    }

    private static int requireSize(int count) throws IOException {
        if (count > MAX_BUFFER) {
            throw new IOException("a record or block is larger than the limit of " + (MAX_BUFFER >> 20) + " MiB");
        }
        if (count < 0) {
            throw damaged();
        }
        return count;
    }
}
