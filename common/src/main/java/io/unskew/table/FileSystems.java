package io.unskew.table;

import io.unskew.data.UnskewException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Reaches and names the files of tables. */
public final class FileSystems {
    private FileSystems() {}

    /** Local files go without {@code .crc} side files, which go stale on any edit and cannot follow a name with a colon. */
    public static FileSystem of(Configuration conf, Path path) throws IOException {
        FileSystem system = path.getFileSystem(conf);
        return system instanceof LocalFileSystem local ? local.getRawFileSystem() : system;
    }

    /** Unlike {@code new Path(folder, name)}, this never takes the part before a colon for a scheme. */
    public static Path child(Path folder, String name) {
        return new Path(folder, new Path(null, null, "./" + name));
    }

    /** Returns a path as a message shows it. */
    public static String display(Path path) {
        return "file".equals(path.toUri().getScheme()) ? path.toUri().getPath() : path.toString();
    }

    public static UnskewException unreadable(Path file, IOException cause) {
        String reason = switch (cause) {
            case EOFException _ -> "the file is cut off. Restore it, or move it out of the table";
            case FileNotFoundException _ -> "it is gone, or closed to this user (" + cause.getMessage() + ")";
            default ->
                cause.getMessage() + ". If the file is damaged or cut off, restore it or move it out of the table";
        };
        return new UnskewException("cannot read " + display(file) + ": " + reason, cause);
    }
}
