package io.unskew.merge;

import io.unskew.table.DataFile;
import io.unskew.table.WrittenFile;
import java.util.List;

/**
 * A file as the merge stands: an original, or a staged file that holds the rows of originals.
 *
 * @param folder parts are joined only within one
 * @param layout empty until a mapper has opened the file
 * @param originals the listed files whose rows it holds
 * @param rows as counted by the join; unknown, and 0, for a file that is not staged
 */
record Part(DataFile file, String folder, String layout, List<DataFile> originals, boolean staged, long rows) {
    static Part original(DataFile file, String folder) {
        return new Part(file, folder, "", List.of(file), false, 0);
    }

    long bytes() {
        return file.length();
    }

    Part withLayout(String found) {
        return new Part(file, folder, found, originals, staged, rows);
    }

    WrittenFile written() {
        return new WrittenFile(file.path(), folder, rows, bytes());
    }
}
