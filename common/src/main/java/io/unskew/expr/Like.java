package io.unskew.expr;

import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.LongColumn;
import io.unskew.data.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** LIKE on bytes. The pieces between {@code %} signs are matched from left to right, so nothing is retried. */
final class Like implements Kernel {
    /** Stands for {@code _} among the bytes of a piece. */
    private static final int ANY = Integer.MIN_VALUE;

    private byte[] pattern = {};
    private int[][] pieces = {{}};

    @Override
    public Column apply(Column[] arguments, int rows) {
        BytesColumn texts = (BytesColumn) arguments[0];
        BytesColumn patterns = (BytesColumn) arguments[1];
        long[] results = new long[rows];
        for (int row = 0; row < rows; row++) {
            int from = patterns.starts()[row];
            int to = patterns.ends()[row];
            boolean repeated = row > 0 && from == patterns.starts()[row - 1] && to == patterns.ends()[row - 1];
            if (!repeated && !Arrays.equals(pattern, 0, pattern.length, patterns.data(), from, to)) {
                compile(patterns.bytesAt(row));
            }
            results[row] = matches(texts.data(), texts.starts()[row], texts.ends()[row]) ? 1 : 0;
        }
        return new LongColumn(results, Kernel.anyNull(arguments, rows));
    }

    private void compile(byte[] text) {
        List<int[]> found = new ArrayList<>();
        int[] piece = new int[text.length];
        int length = 0;
        int at = 0;
        while (at < text.length) {
            byte next = text[at++];
            if (next == '\\' && at < text.length && (text[at] == '%' || text[at] == '_')) {
                piece[length++] = text[at++];
            } else if (next == '%') {
                found.add(Arrays.copyOf(piece, length));
                length = 0;
            } else {
                piece[length++] = next == '_' ? ANY : next;
            }
        }
        found.add(Arrays.copyOf(piece, length));
        pattern = text;
        pieces = found.toArray(new int[0][]);
    }

    private boolean matches(byte[] data, int from, int to) {
        int at = matchAt(pieces[0], data, from, to);
        int last = pieces.length - 1;
        if (last == 0) {
            return at == to;
        }
        for (int piece = 1; piece < last && at >= 0; piece++) {
            at = find(pieces[piece], data, at, to);
        }
        return at >= 0 && endsWith(pieces[last], data, at, to);
    }

    /** Returns the end of the match, or -1. */
    private static int matchAt(int[] piece, byte[] data, int from, int to) {
        int at = from;
        for (int wanted : piece) {
            if (at == to || (wanted != ANY && data[at] != wanted)) {
                return -1;
            }
            at = wanted == ANY ? Utf8.skip(data, at, to, 1) : at + 1;
        }
        return at;
    }

    private static int find(int[] piece, byte[] data, int from, int to) {
        if (piece.length == 0) {
            return from;
        }
        int first = piece[0];
        for (int at = from; at <= to - piece.length; at++) {
            if (data[at] == first || (first == ANY && (at == from || !Utf8.continues(data[at])))) {
                int end = matchAt(piece, data, at, to);
                if (end >= 0) {
                    return end;
                }
            }
        }
        return -1;
    }

    private static boolean endsWith(int[] piece, byte[] data, int from, int to) {
        int at = to;
        for (int i = piece.length - 1; i >= 0; i--) {
            if (at == from || (piece[i] != ANY && data[at - 1] != piece[i])) {
                return false;
            }
            at--;
            while (piece[i] == ANY && at > from && Utf8.continues(data[at])) {
                at--;
            }
        }
        return true;
    }
}
