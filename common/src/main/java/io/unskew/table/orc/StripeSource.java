package io.unskew.table.orc;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.orc.DataReader;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.impl.BufferChunk;
import org.apache.orc.impl.BufferChunkList;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;

/**
 * Feeds the library's reader from one open stream, which it does not own. It gives a zone to stripes that record none,
 * for which the library would take the machine's.
 */
final class StripeSource implements DataReader {
    private final FSDataInputStream in;
    private final long fileLength;
    private final String zone;
    private final InStream.StreamOptions options;

    StripeSource(FSDataInputStream in, long fileLength, Reader reader, String zone) {
        this.in = in;
        this.fileLength = fileLength;
        this.zone = zone;
        options = InStream.options()
                .withCodec(OrcCodecPool.getCodec(reader.getCompressionKind()))
                .withBufferSize(reader.getCompressionSize());
    }

    byte[] bytes(long start, long length) throws IOException {
        if (start < 0 || length < 0 || length > fileLength - start) {
            throw new EOFException("a stripe runs past the end of the file");
        }
        byte[] bytes = new byte[Math.toIntExact(length)];
        in.seek(start);
        in.readFully(bytes);
        return bytes;
    }

    @Override
    public OrcProto.StripeFooter readStripeFooter(StripeInformation stripe) throws IOException {
        byte[] stored =
                bytes(stripe.getOffset() + stripe.getIndexLength() + stripe.getDataLength(), stripe.getFooterLength());
        InStream decoded =
                InStream.create("footer", new BufferChunk(ByteBuffer.wrap(stored), 0), 0, stored.length, options);
        OrcProto.StripeFooter footer = OrcProto.StripeFooter.parseFrom(InStream.createCodedInputStream(decoded));
        return footer.getWriterTimezone().isEmpty()
                ? footer.toBuilder().setWriterTimezone(zone).build()
                : footer;
    }

    @Override
    public BufferChunkList readFileData(BufferChunkList ranges, boolean direct) throws IOException {
        for (BufferChunk range = ranges.get(); range != null; range = (BufferChunk) range.next) {
            if (!range.hasData()) {
                range.setChunk(ByteBuffer.wrap(bytes(range.getOffset(), range.getLength())));
            }
        }
        return ranges;
    }

    @Override
    public InStream.StreamOptions getCompressionOptions() {
        return options;
    }

    @Override
    public boolean isTrackingDiskRanges() {
        return false;
    }

    @Deprecated
    @Override
    public void releaseBuffer(ByteBuffer buffer) {}

    @Override
    public void releaseAllBuffers() {}

    @Override
    public StripeSource clone() {
        throw new UnsupportedOperationException("stripes take turns with one source");
    }

    @Override
    public void open() {}

    @Override
    public void close() {
        if (options.getCodec() != null) {
            OrcCodecPool.returnCodec(options.getCodec().getKind(), options.getCodec());
            options.withCodec(null);
        }
    }
}
