package io.unskew.table.text;

import io.unskew.table.FileSlice;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.SplitCompressionInputStream;
import org.apache.hadoop.io.compress.SplittableCompressionCodec;
import org.apache.hadoop.mapreduce.lib.input.CompressedSplitLineReader;
import org.jspecify.annotations.Nullable;

/** The lines of the bzip2 blocks that start in a slice, divided between slices as Hadoop's text input divides them. */
final class Bzip2Slice extends PieceStream {
    private static final long END_OF_STREAM = 0x177245385090L;
    private static final int TRAILER = 11;
    private static final byte[] LINE_END = {'\n'};

    private final SplitCompressionInputStream blocks;
    private final CompressedSplitLineReader lines;
    private final Text line = new Text();

    private Bzip2Slice(Configuration conf, FSDataInputStream in, FileSlice slice) throws IOException {
        BZip2Codec codec = new BZip2Codec();
        codec.setConf(conf);
        blocks = codec.createInputStream(
                in, null, slice.start(), slice.end(), SplittableCompressionCodec.READ_MODE.BYBLOCK);
        lines = new CompressedSplitLineReader(blocks, conf, null);
        if (blocks.getAdjustedStart() != 0) {
            lines.readLine(line, 0, Integer.MAX_VALUE);
        }
    }

    static InputStream open(Configuration conf, FSDataInputStream in, FileSlice slice) throws IOException {
        if (slice.end() == slice.file().length()) {
            requireTrailer(in, slice.end());
        }
        try {
            return new Bzip2Slice(conf, in, slice);
        } catch (IndexOutOfBoundsException e) {
            throw damaged(e);
        }
    }

    @Override
    protected @Nullable ByteBuffer nextPiece() throws IOException {
        boolean ours = blocks.getPos() <= blocks.getAdjustedEnd() || lines.needAdditionalRecordAfterSplit();
        try {
            if (!ours || lines.readLine(line, Limits.LINE_BYTES + 1, Limits.LINE_BYTES + 1) == 0) {
                return null;
            }
        } catch (IndexOutOfBoundsException e) {
            throw damaged(e);
        }
        line.append(LINE_END, 0, 1);
        return ByteBuffer.wrap(line.getBytes(), 0, line.getLength());
    }

    /** Hadoop's decoder trusts the tables in a block. */
    private static IOException damaged(RuntimeException cause) {
        return new IOException("a block is not bzip2 data", cause);
    }

    /** Reading by blocks would not notice a file that was cut between two. The end mark lies at any bit offset. */
    private static void requireTrailer(FSDataInputStream in, long length) throws IOException {
        byte[] tail = new byte[TRAILER];
        in.readFully(Math.max(0, length - TRAILER), tail);
        BigInteger bits = new BigInteger(1, tail);
        if (IntStream.range(0, Byte.SIZE)
                .noneMatch(padding ->
                        (bits.shiftRight(Integer.SIZE + padding).longValue() << 16 >>> 16) == END_OF_STREAM)) {
            throw new EOFException();
        }
    }
}
