package io.unskew.order;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * A stable sort of encoded keys. Within a range of rows it keeps only the bits in which the keys differ, packs them
 * with the row's place into one long, and sorts those; rows that still tie go round again, further into their keys.
 * Time is linear in the bytes that must be read to tell the keys apart.
 */
final class RadixSort {
    private static final int FEW = 12;
    private static final int WORTH_COUNTING = 400;
    private static final int DIGIT_BITS = 11;

    private final byte[] data;
    private final int[] offsets;
    private final int[] order;
    private final long[] packed;
    private final long[] spare;
    private final Deque<Range> ties = new ArrayDeque<>();

    /** Places in {@code order} whose keys agree in their first {@code depth} bytes. */
    private record Range(int from, int to, int depth) {}

    private RadixSort(byte[] data, int[] offsets, int rows) {
        this.data = data;
        this.offsets = offsets;
        order = new int[rows];
        Arrays.setAll(order, row -> row);
        packed = new long[rows];
        spare = new long[rows];
    }

    /** Returns the rows in order. Row i's key lies from {@code offsets[i]} to {@code offsets[i + 1]}. */
    static int[] sort(byte[] data, int[] offsets, int rows, Runnable progress) {
        RadixSort sort = new RadixSort(data, offsets, rows);
        sort.schedule(0, rows, 0);
        while (!sort.ties.isEmpty()) {
            progress.run();
            sort.sort(sort.ties.pop());
        }
        return sort.order;
    }

    private void schedule(int from, int to, int depth) {
        if (to - from > FEW) {
            ties.push(new Range(from, to, depth));
            return;
        }
        for (int next = from + 1; next < to; next++) {
            int row = order[next];
            int place = next;
            for (; place > from && compare(order[place - 1], row) > 0; place--) {
                order[place] = order[place - 1];
            }
            order[place] = row;
        }
    }

    private int compare(int a, int b) {
        return Arrays.compareUnsigned(data, offsets[a], offsets[a + 1], data, offsets[b], offsets[b + 1]);
    }

    private void sort(Range range) {
        int from = range.from();
        int to = range.to();
        int placeBits = Integer.SIZE - Integer.numberOfLeadingZeros(to - from - 1);
        // Some bits beyond the count of rows leave few ties; more would only add passes.
        int room = Math.min(Long.SIZE - 1 - placeBits, Math.ceilDiv(placeBits + 12, DIGIT_BITS) * DIGIT_BITS);
        int longest = longest(from, to);
        int depth = range.depth();
        int bits = 0;
        Arrays.fill(packed, from, to, 0);
        for (int bytes = Long.BYTES; bytes == Long.BYTES && depth < longest; depth += bytes) {
            long varying = loadWords(from, to, depth);
            for (; bits + Long.bitCount(varying) > room; bytes--) {
                varying &= ~(0xFFL << (Long.SIZE - Byte.SIZE * bytes));
            }
            bits += append(from, to, varying);
        }
        if (bits > 0) {
            reorder(from, to, placeBits, bits);
            if (depth < longest) {
                scheduleTies(from, to, placeBits, depth);
            }
        }
    }

    private int longest(int from, int to) {
        int longest = 0;
        for (int place = from; place < to; place++) {
            longest = Math.max(longest, offsets[order[place] + 1] - offsets[order[place]]);
        }
        return longest;
    }

    /** Loads each key's next word into {@code spare}, and returns the bits in which they differ. */
    private long loadWords(int from, int to, int depth) {
        long any = 0;
        long all = -1;
        for (int place = from; place < to; place++) {
            int row = order[place];
            long word = SortKeyEncoder.word(data, offsets[row] + depth, offsets[row + 1]);
            spare[place] = word;
            any |= word;
            all &= word;
        }
        return any ^ all;
    }

    private int append(int from, int to, long varying) {
        int bits = Long.bitCount(varying);
        for (int place = from; bits > 0 && place < to; place++) {
            packed[place] = (packed[place] << bits) | Long.compress(spare[place], varying);
        }
        return bits;
    }

    private void reorder(int from, int to, int placeBits, int bits) {
        for (int place = from; place < to; place++) {
            packed[place] = (packed[place] << placeBits) | (place - from);
        }
        if (to - from < WORTH_COUNTING) {
            Arrays.sort(packed, from, to);
        } else {
            int passes = Math.ceilDiv(bits, DIGIT_BITS);
            int digitBits = Math.ceilDiv(bits, passes);
            for (int pass = 0; pass < passes; pass++) {
                boolean even = pass % 2 == 0;
                distribute(
                        even ? packed : spare,
                        even ? spare : packed,
                        from,
                        to,
                        placeBits + pass * digitBits,
                        digitBits);
            }
            if (passes % 2 == 1) {
                System.arraycopy(spare, from, packed, from, to - from);
            }
        }
        int[] before = Arrays.copyOfRange(order, from, to);
        long mask = (1L << placeBits) - 1;
        for (int place = from; place < to; place++) {
            order[place] = before[(int) (packed[place] & mask)];
        }
    }

    private static void distribute(long[] source, long[] target, int from, int to, int shift, int bits) {
        int[] next = new int[1 << bits];
        int mask = next.length - 1;
        for (int place = from; place < to; place++) {
            next[(int) (source[place] >>> shift) & mask]++;
        }
        for (int digit = 0, start = from; digit < next.length; digit++) {
            int count = next[digit];
            next[digit] = start;
            start += count;
        }
        for (int place = from; place < to; place++) {
            target[next[(int) (source[place] >>> shift) & mask]++] = source[place];
        }
    }

    private void scheduleTies(int from, int to, int placeBits, int depth) {
        int start = from;
        for (int place = from + 1; place <= to; place++) {
            if (place == to || (packed[place] ^ packed[start]) >>> placeBits != 0) {
                if (place - start > 1) {
                    schedule(start, place, depth);
                }
                start = place;
            }
        }
    }
}
