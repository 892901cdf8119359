package io.unskew.table.text;

import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import io.unskew.table.Storage;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Converts between a file's charset and UTF-8. A byte that is invalid in the source passes through unchanged. */
public final class Transcoder {
    private static final int CHARS = 4096;
    private static final int MAX_BYTES_PER_CHAR = 8;

    private final CharsetDecoder decoder;
    private final CharsetEncoder encoder;
    private final CharBuffer chars = CharBuffer.allocate(CHARS);
    private final ByteBuffer encoded = ByteBuffer.allocate(CHARS * MAX_BYTES_PER_CHAR);

    private Transcoder(Charset from, Charset to) {
        decoder = from.newDecoder();
        encoder = to.newEncoder();
    }

    public static Charset charset(Storage storage) {
        String name = storage.option(Storage.CHARSET).orElse("UTF-8");
        try {
            return Charset.forName(name.equalsIgnoreCase("latin-1") ? "latin1" : name);
        } catch (IllegalArgumentException _) {
            throw new UsageException(
                    "'%s' is not a charset: use a name such as UTF-8, GBK or windows-1252".formatted(name));
        }
    }

    /** Whether line ends can be found without decoding, which is not so in UTF-16. */
    static boolean hasPlainLineEnds(Charset charset) {
        return new String(new byte[] {'\r', '\n'}, charset).equals("\r\n");
    }

    /** Converts single values, on one thread. */
    public static UnaryOperator<byte[]> toUtf8(Storage storage) {
        Charset charset = charset(storage);
        if (charset.equals(StandardCharsets.UTF_8)) {
            return UnaryOperator.identity();
        }
        Transcoder transcoder = new Transcoder(charset, StandardCharsets.UTF_8);
        return value -> {
            try {
                return transcoder.convert(ByteBuffer.wrap(value), true);
            } catch (IOException e) {
                throw new UnskewException(String.valueOf(e.getMessage()), e);
            }
        };
    }

    static InputStream toUtf8(InputStream in, Charset charset) {
        if (charset.equals(StandardCharsets.UTF_8)) {
            return in;
        }
        Transcoder transcoder = new Transcoder(charset, StandardCharsets.UTF_8);
        ByteBuffer raw = ByteBuffer.allocate(2 * CHARS);
        return new PieceStream() {
            @Override
            protected @Nullable ByteBuffer nextPiece() throws IOException {
                int count = in.read(raw.array(), raw.position(), raw.remaining());
                if (count < 0 && raw.position() == 0) {
                    return null;
                }
                byte[] piece = transcoder.convert(
                        raw.position(raw.position() + Math.max(0, count)).flip(), count < 0);
                raw.compact();
                return ByteBuffer.wrap(piece);
            }

            @Override
            public void close() throws IOException {
                in.close();
            }
        };
    }

    /** Each write must hold whole characters. */
    static OutputStream fromUtf8(OutputStream target, Charset charset) {
        if (charset.equals(StandardCharsets.UTF_8)) {
            return target;
        }
        Transcoder transcoder = new Transcoder(StandardCharsets.UTF_8, charset);
        return new FilterOutputStream(target) {
            @Override
            public void write(byte[] data, int from, int length) throws IOException {
                out.write(transcoder.convert(ByteBuffer.wrap(data, from, length), true));
            }
        };
    }

    /** Returns a row as its file has it, where that can stand on a line among others. */
    static byte[] restore(byte[] row, Charset charset) throws IOException {
        return charset.equals(StandardCharsets.UTF_8) || !hasPlainLineEnds(charset) || !charset.canEncode()
                ? row
                : new Transcoder(StandardCharsets.UTF_8, charset).convert(ByteBuffer.wrap(row), true);
    }

    private byte[] convert(ByteBuffer in, boolean last) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream(in.remaining() * 3 / 2);
        CoderResult result;
        do {
            result = decoder.decode(in, chars.clear(), last);
            if (encoder.encode(chars.flip(), encoded.clear(), false).isError()) {
                throw new UnskewException("%s has no character for '%s'. Write with --write charset=UTF-8"
                        .formatted(encoder.charset(), Character.toString(Character.codePointAt(chars, 0))));
            }
            out.write(encoded.array(), 0, encoded.position());
            if (result.isError()) {
                if (!hasPlainLineEnds(decoder.charset()) || !hasPlainLineEnds(encoder.charset())) {
                    throw new IOException(
                            "some bytes are not %s (see --read ALIAS.charset)".formatted(decoder.charset()));
                }
                out.write(in.get());
            }
        } while (!result.isUnderflow());
        return out.toByteArray();
    }
}
