package io.unskew.table;

import java.util.ArrayList;
import java.util.List;

/** Turns files into the work of mappers: large files are cut, small ones are combined, and their order is kept. */
public final class Splits {
    /** What opening a file costs, in bytes read. */
    private static final long OPEN_COST = 4096;
    /** A split may miss its size by one part in this many, so that no file leaves a sliver. */
    private static final int SLACK = 16;

    private Splits() {}

    /** Returns splits of even sizes, near {@code splitBytes} or below where the files can be cut. Empty files are left out. */
    public static List<List<FileSlice>> plan(List<DataFile> files, long splitBytes) {
        List<DataFile> filled = files.stream().filter(file -> file.length() > 0).toList();
        long openCost = Math.min(OPEN_COST, splitBytes / SLACK);
        long left = filled.stream().mapToLong(file -> file.length() + openCost).sum();
        long opens = filled.isEmpty() ? 0 : openCost;
        long count = Math.max(1, Math.ceilDiv(left - opens - splitBytes / SLACK, splitBytes));
        long target = Math.ceilDiv(left, count);

        List<List<FileSlice>> splits = new ArrayList<>();
        List<FileSlice> split = new ArrayList<>();
        long room = target;
        for (DataFile file : filled) {
            boolean cuttable = Formats.of(file.storage().format()).splitting(file) != Format.Splitting.NONE;
            room -= openCost;
            long at = 0;
            while (at < file.length()) {
                long rest = file.length() - at;
                boolean full = cuttable ? room <= target / SLACK && rest > room : rest / 2 > room;
                if (full && !split.isEmpty()) {
                    splits.add(split);
                    split = new ArrayList<>();
                    room = target + Math.clamp(room, -target / SLACK, target / SLACK);
                }
                long length = cuttable && rest > room + target / SLACK ? Math.max(1, room) : rest;
                split.add(new FileSlice(file, at, length));
                at += length;
                room -= length;
            }
        }
        if (!split.isEmpty()) {
            splits.add(split);
        }
        return splits;
    }
}
