package io.unskew.table.text;

import io.unskew.data.Bytes;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyFramedInputStream;

/**
 * Hadoop's framing for Snappy and LZ4: a block's plain length, then compressed chunks, each after its own length.
 * Hadoop's reader takes a file that is cut inside a block for a whole one, so it is not used.
 */
final class BlockStreams {
    /** Hadoop's readers hold a block in 256 KB. */
    private static final int BLOCK = 1 << 17;

    private static final int MAX_CHUNK = 1 << 26;
    private static final int LZ4_FRAME = 0x04224D18;
    private static final int SNAPPY_FRAME = 0xFF060000;

    private BlockStreams() {}

    /** Also reads the frames that the two formats' own command-line tools write under the same extensions. */
    static InputStream decompress(Codec codec, BufferedInputStream in) throws IOException {
        in.mark(Integer.BYTES);
        int start = ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(Integer.BYTES), Integer.BYTES))
                .getInt();
        in.reset();
        return switch (start) {
            case LZ4_FRAME -> new LZ4FrameInputStream(in);
            case SNAPPY_FRAME -> new SnappyFramedInputStream(in);
            default -> new Input(codec, new DataInputStream(in));
        };
    }

    static OutputStream compress(Codec codec, OutputStream target) {
        return new FilterOutputStream(target) {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] data, int from, int length) throws IOException {
                for (int at = from; at < from + length; at += BLOCK) {
                    byte[] block = Arrays.copyOfRange(data, at, Math.min(from + length, at + BLOCK));
                    byte[] packed = codec == Codec.SNAPPY
                            ? Snappy.compress(block)
                            : LZ4Factory.fastestInstance().fastCompressor().compress(block);
                    out.write(ByteBuffer.allocate(Long.BYTES)
                            .putInt(block.length)
                            .putInt(packed.length)
                            .array());
                    out.write(packed);
                }
            }
        };
    }

    private static final class Input extends PieceStream {
        private final Codec codec;
        private final DataInputStream in;
        private byte[] plain = {};
        private int left;

        Input(Codec codec, DataInputStream in) {
            this.codec = codec;
            this.in = in;
        }

        @Override
        protected @Nullable ByteBuffer nextPiece() throws IOException {
            while (left == 0) {
                int first = in.read();
                if (first < 0) {
                    return null;
                }
                left = first << 24 | in.readUnsignedByte() << 16 | in.readUnsignedShort();
            }
            int length = in.readInt();
            if (left < 0 || length <= 0 || length > MAX_CHUNK) {
                throw damaged(null);
            }
            byte[] packed = new byte[length];
            in.readFully(packed);
            int room = Math.min(left, MAX_CHUNK);
            plain = Bytes.withRoom(plain, room);
            int count = unpack(packed, room);
            left -= count;
            return ByteBuffer.wrap(plain, 0, count);
        }

        private int unpack(byte[] packed, int room) throws IOException {
            if (codec == Codec.SNAPPY) {
                if (Integer.compareUnsigned(Snappy.uncompressedLength(packed), room) > 0) {
                    throw damaged(null);
                }
                return Snappy.uncompress(packed, 0, packed.length, plain, 0);
            }
            try {
                return LZ4Factory.fastestInstance()
                        .safeDecompressor()
                        .decompress(packed, 0, packed.length, plain, 0, room);
            } catch (LZ4Exception e) {
                throw damaged(e);
            }
        }

        private IOException damaged(@Nullable Throwable cause) {
            return new IOException("a block is not " + codec.name().toLowerCase(Locale.ROOT) + " data", cause);
        }
    }
}
