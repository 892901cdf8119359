package io.unskew.table.text;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.unskew.data.UsageException;
import io.unskew.table.Storage;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.DecompressorStream;
import org.apache.hadoop.io.compress.zlib.BuiltInGzipDecompressor;
import org.apache.hadoop.io.compress.zlib.BuiltInZlibInflater;

/**
 * Hadoop's stream codecs, with no native Hadoop library. Each reads streams that were joined end to end, and fails on
 * one that is cut off.
 */
public enum Codec {
    NONE("", ""),
    GZIP(".gz", "GzipCodec"),
    BZIP2(".bz2", "BZip2Codec"),
    SNAPPY(".snappy", "SnappyCodec"),
    LZ4(".lz4", "Lz4Codec"),
    ZSTD(".zst", "ZStandardCodec"),
    DEFLATE(".deflate", "DefaultCodec");

    private static final int BUFFER = 1 << 16;

    private final String extension;
    private final String hadoopClass;

    Codec(String extension, String hadoopClass) {
        this.extension = extension;
        this.hadoopClass = hadoopClass;
    }

    /** Returns the codec that new files get. */
    public static Codec of(Storage storage) {
        String name = storage.option(Storage.COMPRESSION).orElse("none").toLowerCase(Locale.ROOT);
        return Arrays.stream(values())
                .filter(codec -> codec.name().equalsIgnoreCase(name) || codec.extension.equals("." + name))
                .findFirst()
                .or(() -> name.equals("uncompressed") ? Optional.of(NONE) : Optional.empty())
                .orElseThrow(() -> new UsageException(
                        "text has no compression '%s': use none, gzip, bzip2, snappy, lz4, zstd or deflate"
                                .formatted(name)));
    }

    /** Returns the codec that a file's extension names. */
    public static Codec of(Path file) {
        String name = file.getName().toLowerCase(Locale.ROOT);
        for (Codec codec : values()) {
            if (codec != NONE && name.endsWith(codec.extension)) {
                return codec;
            }
        }
        return NONE;
    }

    /** Returns the codec that the header of a SequenceFile or an RCFile names. */
    public static Optional<Codec> ofHadoopClass(String name) {
        String simple = name.substring(name.lastIndexOf('.') + 1).replace("DeflateCodec", DEFLATE.hadoopClass);
        return Arrays.stream(values())
                .filter(codec -> codec.hadoopClass.equals(simple))
                .findFirst();
    }

    public String extension() {
        return extension;
    }

    public InputStream decompress(InputStream in) throws IOException {
        return switch (this) {
            case NONE -> in;
            case GZIP -> Libraries.gzip(in);
            case BZIP2 -> Libraries.bzip2(new BufferedInputStream(in, BUFFER));
            case SNAPPY, LZ4 -> BlockStreams.decompress(this, new BufferedInputStream(in));
            case ZSTD -> Libraries.zstd(in);
            case DEFLATE -> Libraries.deflate(in);
        };
    }

    /** Closing the result closes {@code out}. */
    public OutputStream compress(OutputStream out) throws IOException {
        return switch (this) {
            case NONE -> out;
            case GZIP -> new GZIPOutputStream(out, BUFFER);
            case BZIP2 -> Libraries.bzip2(new BufferedOutputStream(out, BUFFER));
            case SNAPPY, LZ4 -> BlockStreams.compress(this, out);
            case ZSTD -> Libraries.zstd(out);
            case DEFLATE -> new DeflaterOutputStream(new BufferedOutputStream(out, BUFFER));
        };
    }

    /** Kept apart, since verifying a class loads the streams that it returns, and plain text needs none of them. */
    private static final class Libraries {
        static InputStream gzip(InputStream in) throws IOException {
            // The JDK's stream takes a member whose header is cut off for the end of the file.
            return new DecompressorStream(in, new BuiltInGzipDecompressor(), BUFFER);
        }

        static InputStream bzip2(InputStream in) throws IOException {
            return new BZip2CompressorInputStream(in, true);
        }

        static OutputStream bzip2(OutputStream out) throws IOException {
            return new BZip2CompressorOutputStream(out);
        }

        static InputStream zstd(InputStream in) throws IOException {
            return new ZstdInputStreamNoFinalizer(in);
        }

        static OutputStream zstd(OutputStream out) throws IOException {
            return new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
        }

        static InputStream deflate(InputStream in) throws IOException {
            return new DecompressorStream(in, new BuiltInZlibInflater(), BUFFER);
        }
    }
}
