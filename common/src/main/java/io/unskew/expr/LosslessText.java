package io.unskew.expr;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;

/** UTF-8 to and from Java strings. An invalid byte travels as a lone surrogate, and comes back as it was. */
final class LosslessText {
    private static final int ESCAPES = 0xDC00;

    private LosslessText() {}

    static String decode(byte[] data, int from, int to) {
        String text = new String(data, from, to - from, StandardCharsets.UTF_8);
        if (text.indexOf('\uFFFD') < 0) {
            return text;
        }
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(data, from, to - from);
        CharBuffer out = CharBuffer.allocate(to - from);
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (ESCAPES | (in.get() & 0xFF)));
        }
        return out.flip().toString();
    }

    static byte[] encode(String text) {
        ByteArrayOutputStream out = null;
        int done = 0;
        for (int i = 0; i < text.length(); i++) {
            if ((text.charAt(i) & 0xFF80) == (ESCAPES | 0x80)
                    && (i == 0 || !Character.isHighSurrogate(text.charAt(i - 1)))) {
                out = out == null ? new ByteArrayOutputStream() : out;
                out.writeBytes(text.substring(done, i).getBytes(StandardCharsets.UTF_8));
                out.write(text.charAt(i));
                done = i + 1;
            }
        }
        byte[] rest = text.substring(done).getBytes(StandardCharsets.UTF_8);
        if (out == null) {
            return rest;
        }
        out.writeBytes(rest);
        return out.toByteArray();
    }
}
