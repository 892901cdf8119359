package io.unskew.data;

import org.jspecify.annotations.Nullable;

/** Picks rows out of primitive arrays. */
final class Gather {
    private Gather() {}

    static long[] longs(long[] values, int[] rows, int count) {
        long[] picked = new long[count];
        for (int i = 0; i < count; i++) {
            picked[i] = values[rows[i]];
        }
        return picked;
    }

    static int[] ints(int[] values, int[] rows, int count) {
        int[] picked = new int[count];
        for (int i = 0; i < count; i++) {
            picked[i] = values[rows[i]];
        }
        return picked;
    }

    static boolean @Nullable [] nulls(boolean @Nullable [] nulls, int[] rows, int count) {
        if (nulls == null) {
            return null;
        }
        boolean[] picked = new boolean[count];
        boolean any = false;
        for (int i = 0; i < count; i++) {
            picked[i] = nulls[rows[i]];
            any |= picked[i];
        }
        return any ? picked : null;
    }
}
