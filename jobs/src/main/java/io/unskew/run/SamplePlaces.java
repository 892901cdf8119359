package io.unskew.run;

import io.unskew.data.KeyEncoder;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.Splits;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Chooses where a sample reads. */
public final class SamplePlaces {
    private SamplePlaces() {}

    /**
     * Returns one piece from each of {@code count} equal stretches of the files. The place within a stretch moves on by the
     * golden ratio, so that files which are sorted alike are not all sampled at the same keys.
     */
    public static List<List<FileSlice>> staggered(List<DataFile> files, int count, long pieceBytes) {
        double stretch = (double) files.stream().mapToLong(DataFile::length).sum() / count;
        List<List<FileSlice>> pieces = new ArrayList<>();
        int file = 0;
        long fileStart = 0;
        for (int piece = 0; piece < count; piece++) {
            double within = (KeyEncoder.evenlySpaced(piece + 1) >>> 11) * 0x1p-53;
            long start = (long) (piece * stretch + within * Math.max(0, stretch - pieceBytes));
            long end = start + pieceBytes;
            while (file < files.size() - 1 && fileStart + files.get(file).length() <= start) {
                fileStart += files.get(file++).length();
            }
            List<FileSlice> slices = new ArrayList<>();
            long at = fileStart;
            for (int next = file;
                    next < files.size() && at < end;
                    at += files.get(next++).length()) {
                long from = Math.max(0, start - at);
                slices.add(new FileSlice(
                        files.get(next), from, Math.min(files.get(next).length(), end - at) - from));
            }
            pieces.add(slices);
        }
        return pieces;
    }

    /** Returns at most {@code count} slices, evenly spread, whose first rows stand for files that cannot be cut finely. */
    static List<List<FileSlice>> heads(List<DataFile> files, int count) {
        long bytes = files.stream().mapToLong(DataFile::length).sum();
        List<List<FileSlice>> splits = Splits.plan(files, Math.max(1, bytes / count));
        int taken = Math.min(count, splits.size());
        return IntStream.range(0, taken)
                .mapToObj(i -> splits.get((int) ((long) i * splits.size() / taken)))
                .toList();
    }
}
