package io.unskew.catalog;

import io.unskew.data.UnskewException;
import io.unskew.table.FileSystems;
import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Paths as users type and read them. */
public final class Locations {
    private static final Pattern URI = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/.*", Pattern.DOTALL);

    private Locations() {}

    public static boolean isUri(String text) {
        return URI.matcher(text).matches();
    }

    /** Qualifies a path or URI. A colon in a file's name does not make a scheme of what stands before it. */
    public static Path resolve(Configuration conf, String text) throws IOException {
        if (text.isEmpty()) {
            throw new UnskewException("a path is empty. Use . for the current folder.");
        }
        Path path = isUri(text) ? new Path(text) : new Path(null, null, text);
        return path.getFileSystem(conf).makeQualified(path);
    }

    /** Returns the shortest text that names the path from the working folder. */
    public static String display(Path path) {
        String local = FileSystems.display(path);
        String here = System.getProperty("user.dir") + "/";
        return local.startsWith(here) ? local.substring(here.length()) : local;
    }

    /** Whether {@code inner} is {@code outer} or lies below it. */
    public static boolean contains(Path outer, Path inner) {
        for (Path path = inner; path != null; path = path.getParent()) {
            if (path.equals(outer)) {
                return true;
            }
        }
        return false;
    }

    public static boolean isGlob(String name) {
        return name.chars().anyMatch(next -> "*?[{".indexOf(next) >= 0);
    }

    static boolean exists(Configuration conf, Path path) throws IOException {
        return FileSystems.of(conf, path).exists(path);
    }

    /** Returns a path below a folder, or the folder itself for an empty one. */
    public static Path below(Path folder, String relative) {
        return relative.isEmpty() ? folder : FileSystems.child(folder, relative);
    }
}
