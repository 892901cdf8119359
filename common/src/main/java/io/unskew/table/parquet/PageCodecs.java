package io.unskew.table.parquet;

import com.github.luben.zstd.Zstd;
import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;

/** Compresses and decompresses whole pages, with no help from Hadoop's native library. */
final class PageCodecs {
    private static final int ZSTD_LEVEL = 3;
    private static final int GZIP_BUFFER = 1 << 16;

    private PageCodecs() {}

    static CompressionCodec named(String name) {
        return switch (name) {
            case "none" -> CompressionCodec.UNCOMPRESSED;
            case "snappy" -> CompressionCodec.SNAPPY;
            case "gzip" -> CompressionCodec.GZIP;
            case "zstd" -> CompressionCodec.ZSTD;
            case "lz4", "lz4_raw" -> CompressionCodec.LZ4_RAW;
            default ->
                throw new UsageException(
                        "Parquet has no compression '%s'. Use snappy, zstd, gzip, lz4 or none.".formatted(name));
        };
    }

    /** The most that any of the codecs makes of this many bytes. */
    static long maxCompressed(int length) {
        return 128L + length + length / 6;
    }

    /** Returns the compressed length. The target has room for {@link #maxCompressed}. */
    static int compress(CompressionCodec codec, byte[] page, int length, byte[] target) throws IOException {
        return switch (codec) {
            case UNCOMPRESSED -> copy(page, 0, length, target);
            case SNAPPY -> Snappy.compress(page, 0, length, target, 0);
            case ZSTD -> (int) Zstd.compressByteArray(target, 0, target.length, page, 0, length, ZSTD_LEVEL);
            case LZ4_RAW -> LZ4Factory.fastestInstance().fastCompressor().compress(page, 0, length, target, 0);
            case LZ4 -> {
                int packed = LZ4Factory.fastestInstance()
                        .fastCompressor()
                        .compress(page, 0, length, target, 2 * Integer.BYTES);
                yield ByteBuffer.wrap(target).putInt(length).putInt(packed).position() + packed;
            }
            case GZIP -> {
                ByteArrayOutputStream packed = new ByteArrayOutputStream();
                try (OutputStream gzip = new GZIPOutputStream(packed, GZIP_BUFFER)) {
                    gzip.write(page, 0, length);
                }
                yield copy(packed.toByteArray(), 0, packed.size(), target);
            }
            case LZO, BROTLI -> throw unsupported(codec);
        };
    }

    /** Fills the first {@code size} bytes of the target, or fails. */
    static void decompress(CompressionCodec codec, byte[] page, int from, int length, byte[] target, int size)
            throws IOException {
        if (size == 0) {
            return;
        }
        long found = switch (codec) {
            case UNCOMPRESSED -> copy(page, from, length, target);
            // Snappy's native code trusts the length in the page, and would write past the target.
            case SNAPPY ->
                Snappy.uncompressedLength(page, from, length) == size
                        ? Snappy.uncompress(page, from, length, target, 0)
                        : -1;
            case ZSTD -> Zstd.decompressByteArray(target, 0, size, page, from, length);
            case LZ4_RAW ->
                LZ4Factory.fastestInstance().safeDecompressor().decompress(page, from, length, target, 0, size);
            case LZ4 -> hadoopLz4(ByteBuffer.wrap(page, from, length), target, size);
            case GZIP -> {
                try (InputStream gzip =
                        new GZIPInputStream(new ByteArrayInputStream(page, from, length), GZIP_BUFFER)) {
                    // Reading past the end makes the stream check its checksum.
                    yield gzip.readNBytes(target, 0, size) + (gzip.read() < 0 ? 0L : 1L);
                }
            }
            case LZO, BROTLI -> throw unsupported(codec);
        };
        if (found != size) {
            throw new IOException("a page does not have the size that its header gives");
        }
    }

    /** Hadoop frames LZ4 as blocks, each its plain length and then chunks with their compressed lengths. */
    private static int hadoopLz4(ByteBuffer page, byte[] target, int size) {
        int filled = 0;
        while (page.hasRemaining()) {
            for (int end = filled + page.getInt(); filled < end; ) {
                int length = page.getInt();
                filled += LZ4Factory.fastestInstance()
                        .safeDecompressor()
                        .decompress(
                                page.array(),
                                page.arrayOffset() + page.position(),
                                length,
                                target,
                                filled,
                                size - filled);
                page.position(page.position() + length);
            }
        }
        return filled;
    }

    private static int copy(byte[] page, int from, int length, byte[] target) {
        System.arraycopy(page, from, target, 0, length);
        return length;
    }

    private static UnskewException unsupported(CompressionCodec codec) {
        return new UnskewException(
                "%s compression is not supported. Rewrite the file with snappy, zstd, gzip or lz4.".formatted(codec));
    }
}
