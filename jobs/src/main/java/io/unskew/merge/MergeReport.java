package io.unskew.merge;

import io.unskew.table.DataFile;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a merge did, or would do, to the files that it listed.
 *
 * @param folders those that change
 * @param rows in the files that were written; for Hive text, their lines. A plan has none
 * @param recent small files that were left because they are open or too young
 * @param changed files that were left because they, or others of their group, changed during the run
 */
public record MergeReport(Size before, Size after, List<Folder> folders, long rows, int recent, int changed) {
    public record Size(int files, long bytes) {
        static Size of(List<DataFile> files) {
            return new Size(
                    files.size(), files.stream().mapToLong(DataFile::length).sum());
        }

        Size plus(Size other) {
            return new Size(files + other.files, bytes + other.bytes);
        }

        Size minus(Size other) {
            return new Size(files - other.files, bytes - other.bytes);
        }
    }

    /** @param name below the table's root; empty for the root */
    public record Folder(String name, Size replaced, Size written) {
        Folder plus(Folder other) {
            return new Folder(name, replaced.plus(other.replaced), written.plus(other.written));
        }
    }

    /** Adds up changes, of which a folder may have several. */
    static MergeReport of(Selection selection, List<Folder> changes, long rows, int changed) {
        Size before = Size.of(selection.files());
        Size after = before;
        Map<String, Folder> folders = new TreeMap<>();
        for (Folder change : changes) {
            after = after.minus(change.replaced()).plus(change.written());
            folders.merge(change.name(), change, Folder::plus);
        }
        return new MergeReport(before, after, List.copyOf(folders.values()), rows, selection.recent(), changed);
    }
}
