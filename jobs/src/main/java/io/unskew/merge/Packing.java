package io.unskew.merge;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Chooses which files to join, from their sizes alone. Groups are positions in the list of sizes, in order. */
public final class Packing {
    private record Bin(List<Integer> files, long bytes) {}

    private Packing() {}

    /** A file this near the target is not worth rewriting. */
    public static boolean isLargeEnough(long size, long target) {
        return size >= target - target / 4;
    }

    /** Cuts the list into runs of at most {@code target} bytes. A file that is large enough stands alone. */
    static List<List<Integer>> inOrder(long[] sizes, long target) {
        List<List<Integer>> groups = new ArrayList<>();
        List<Integer> group = new ArrayList<>();
        long room = -1;
        for (int file = 0; file < sizes.length; file++) {
            boolean alone = isLargeEnough(sizes[file], target);
            if (alone || sizes[file] > room) {
                group = new ArrayList<>();
                groups.add(group);
                room = target;
            }
            group.add(file);
            room = alone ? -1 : room - sizes[file];
        }
        return groups;
    }

    /**
     * Packs until no two groups of small files fit together, so that packing the result again changes nothing.
     * Neighbours stay together where they can, which keeps the statistics of sorted data useful.
     */
    public static List<List<Integer>> tightly(long[] sizes, long target) {
        List<List<Integer>> groups = new ArrayList<>();
        PriorityQueue<Bin> small = new PriorityQueue<>(Comparator.comparingLong(Bin::bytes));
        for (List<Integer> run : inOrder(sizes, target)) {
            long bytes = run.stream().mapToLong(file -> sizes[file]).sum();
            if (isLargeEnough(bytes, target)) {
                groups.add(run);
            } else {
                small.add(new Bin(run, bytes));
            }
        }
        while (!small.isEmpty()) {
            Bin least = small.remove();
            if (small.isEmpty() || least.bytes() + small.element().bytes() > target) {
                groups.add(least.files());
            } else {
                Bin next = small.remove();
                next.files().addAll(least.files());
                small.add(new Bin(next.files(), next.bytes() + least.bytes()));
            }
        }
        groups.forEach(Collections::sort);
        groups.sort(Comparator.comparing(List::getFirst));
        return groups;
    }
}
