package io.unskew.table.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A stream whose bytes are made a piece at a time. */
public abstract class PieceStream extends InputStream {
    private @Nullable ByteBuffer piece = ByteBuffer.allocate(0);

    /** Returns the next piece, which may be empty and may reuse the last one's array, or null at the end. */
    protected abstract @Nullable ByteBuffer nextPiece() throws IOException;

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public final int read(byte[] into, int at, int length) throws IOException {
        while (piece != null && !piece.hasRemaining()) {
            piece = nextPiece();
        }
        if (piece == null) {
            return -1;
        }
        int count = Math.min(length, piece.remaining());
        piece.get(into, at, count);
        return count;
    }
}
