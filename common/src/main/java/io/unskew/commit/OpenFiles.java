package io.unskew.commit;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LeaseRecoverable;
import org.apache.hadoop.fs.Path;

/** Finds files that a writer still holds: by its lease on HDFS, and by its descriptor on a Linux machine's own disk. */
public final class OpenFiles {
    private static final java.nio.file.Path PROC = java.nio.file.Path.of("/proc");
    private static final int OWNER_WRITE = 0200;

    private OpenFiles() {}

    /** The files must be on one file system. Locally, only processes that this user may inspect are seen. */
    public static Set<Path> among(Configuration conf, List<Path> files) throws IOException {
        return files.isEmpty() ? Set.of() : among(Volume.of(conf, files.getFirst()), files);
    }

    static Set<Path> among(Volume volume, List<Path> files) throws IOException {
        Set<Path> open = ConcurrentHashMap.newKeySet();
        if (volume.fs instanceof LeaseRecoverable leases) {
            volume.forEach(files, file -> {
                try {
                    if (!leases.isFileClosed(file)) {
                        open.add(file);
                    }
                } catch (FileNotFoundException _) {
                    // A file that has gone has no writer.
                }
            });
        } else if (volume instanceof LocalVolume && Files.isDirectory(PROC)) {
            Map<String, List<java.nio.file.Path>> descriptors = descriptorsByFileName();
            for (Path file : files) {
                for (java.nio.file.Path descriptor : descriptors.getOrDefault(file.getName(), List.of())) {
                    if (writes(descriptor, LocalVolume.local(file))) {
                        open.add(file);
                    }
                }
            }
        }
        return open;
    }

    private static Map<String, List<java.nio.file.Path>> descriptorsByFileName() throws IOException {
        Map<String, List<java.nio.file.Path>> found = new HashMap<>();
        try (DirectoryStream<java.nio.file.Path> processes = Files.newDirectoryStream(PROC, "[0-9]*")) {
            for (java.nio.file.Path process : processes) {
                try (DirectoryStream<java.nio.file.Path> descriptors =
                        Files.newDirectoryStream(process.resolve("fd"))) {
                    for (java.nio.file.Path descriptor : descriptors) {
                        found.computeIfAbsent(fileName(descriptor), _ -> new ArrayList<>())
                                .add(descriptor);
                    }
                } catch (IOException | DirectoryIteratorException _) {
                    // The process has ended, or is another user's.
                }
            }
        }
        return found;
    }

    private static String fileName(java.nio.file.Path descriptor) {
        try {
            return String.valueOf(Files.readSymbolicLink(descriptor).getFileName());
        } catch (IOException _) {
            return "";
        }
    }

    /** The mode of a descriptor's link shows how the file was opened. */
    private static boolean writes(java.nio.file.Path descriptor, java.nio.file.Path file) {
        try {
            int mode = (int) Files.getAttribute(descriptor, "unix:mode", java.nio.file.LinkOption.NOFOLLOW_LINKS);
            return (mode & OWNER_WRITE) != 0 && Files.isSameFile(descriptor, file);
        } catch (IOException _) {
            return false;
        }
    }
}
