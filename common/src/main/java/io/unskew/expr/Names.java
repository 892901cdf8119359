package io.unskew.expr;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Suggestions for a misspelt name. */
public final class Names {
    private static final int LONGEST = 256;

    private Names() {}

    /** Returns the known name that is fewest edits away, in any letter case, if it is near enough to be the one meant. */
    public static Optional<String> nearest(String wanted, Collection<String> known) {
        String target = wanted.toLowerCase(Locale.ROOT);
        String best = null;
        int fewest = Integer.MAX_VALUE;
        for (String name : known) {
            String candidate = name.toLowerCase(Locale.ROOT);
            if (Math.max(target.length(), candidate.length()) > LONGEST) {
                continue;
            }
            int edits = edits(target, candidate);
            boolean contained = Math.min(target.length(), candidate.length()) > 2
                    && (candidate.contains(target) || target.contains(candidate));
            if (edits < fewest && (contained || edits <= (target.length() + 2) / 3)) {
                best = name;
                fewest = edits;
            }
        }
        return Optional.ofNullable(best);
    }

    /** Swapping two neighbours counts as one edit. */
    private static int edits(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(change, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
