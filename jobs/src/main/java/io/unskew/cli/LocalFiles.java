package io.unskew.cli;

import io.unskew.catalog.Definitions;
import io.unskew.catalog.Locations;
import io.unskew.data.UnskewException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Files that options name: local unless they are URIs, even where the default file system is HDFS. */
final class LocalFiles {
    private LocalFiles() {}

    static java.nio.file.Path path(String name) {
        return java.nio.file.Path.of(
                name.startsWith("file:") ? new Path(name).toUri().getPath() : name);
    }

    /** Reads HiveQL. The file may be a pipe. */
    static String readText(Configuration conf, String name) throws IOException {
        if (!isRemote(name) && Files.isDirectory(path(name))) {
            throw new UnskewException(name + " is a folder, not a file of HiveQL");
        }
        try (InputStream in = isRemote(name)
                ? new Path(name).getFileSystem(conf).open(new Path(name))
                : Files.newInputStream(path(name))) {
            return Definitions.text(in, name);
        }
    }

    /** Finds out before the work, not after it, that a local file cannot be written. */
    static void requireWritable(String name) {
        if (isRemote(name)) {
            return;
        }
        java.nio.file.Path file = path(name).toAbsolutePath();
        java.nio.file.Path nearest = file;
        while (!Files.exists(nearest)) {
            nearest = Objects.requireNonNull(nearest.getParent());
        }
        if (Files.isDirectory(nearest) == nearest.equals(file) || !Files.isWritable(nearest)) {
            throw new UnskewException("cannot write the file " + name);
        }
    }

    static OutputStream create(Configuration conf, String name) throws IOException {
        if (isRemote(name)) {
            return new Path(name).getFileSystem(conf).create(new Path(name));
        }
        Files.createDirectories(
                Objects.requireNonNull(path(name).toAbsolutePath().getParent()));
        return Files.newOutputStream(path(name));
    }

    private static boolean isRemote(String name) {
        return Locations.isUri(name) && !name.startsWith("file:");
    }
}
