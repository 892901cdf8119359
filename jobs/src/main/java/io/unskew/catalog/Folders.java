package io.unskew.catalog;

import io.unskew.data.UnskewException;
import io.unskew.table.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;

/** The few things that a catalog does to a table's folders. */
final class Folders {
    private Folders() {}

    /** Lists a folder, which may be missing, without the names that are not data. */
    static List<FileStatus> visible(Configuration conf, Path folder) throws IOException {
        try {
            return Arrays.stream(FileSystems.of(conf, folder).listStatus(folder))
                    .filter(status -> !isHidden(status.getPath().getName()))
                    .toList();
        } catch (FileNotFoundException e) {
            return List.of();
        }
    }

    static boolean isHidden(String name) {
        return name.startsWith("_") || name.startsWith(".");
    }

    static boolean hasData(Configuration conf, Path folder) throws IOException {
        for (FileStatus status : visible(conf, folder)) {
            if (status.isDirectory() ? hasData(conf, status.getPath()) : status.getLen() > 0) {
                return true;
            }
        }
        return false;
    }

    static void create(Configuration conf, Path folder) throws IOException {
        if (!FileSystems.of(conf, folder).mkdirs(folder)) {
            throw new UnskewException("cannot create the folder " + Locations.display(folder));
        }
    }

    /** Deletes a file or folder, through the trash where that is on. */
    static void discard(Configuration conf, Path path) throws IOException {
        FileSystem fs = FileSystems.of(conf, path);
        if (fs.exists(path) && !Trash.moveToAppropriateTrash(fs, path, conf) && !fs.delete(path, true)) {
            throw new UnskewException("cannot delete " + Locations.display(path));
        }
    }

    static void deleteIfEmpty(Configuration conf, Path folder) throws IOException {
        FileSystem fs = FileSystems.of(conf, folder);
        if (fs.exists(folder) && fs.listStatus(folder).length == 0) {
            fs.delete(folder, false);
        }
    }
}
