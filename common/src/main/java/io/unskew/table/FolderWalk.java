package io.unskew.table;

import io.unskew.commit.Journal;
import io.unskew.data.UnskewException;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Finds the data files of a file, folder or glob. Each level of folders is listed in parallel, and each folder once. */
final class FolderWalk {
    /** Below the 40 links that Linux follows, so that a loop is refused before its folders stop being found. */
    private static final int MAX_DEPTH = 32;

    /** {@code hdfs dfs -put} writes to a name with this end until the file is whole. */
    private static final String COPYING = "._COPYING_";

    private static final int THREADS = 16;
    /** Fewer folders than this are not worth starting threads for. */
    private static final int PARALLEL_FROM = 8;

    /** A file, and the names of the folders that lead to it from the root. */
    record Found(Path path, long length, long modified, List<String> folders) {}

    /** A place to start from: the last folder before any wildcard, and the patterns for the names below it. */
    record Root(FileSystem system, FileStatus status, List<String> patterns) {}

    private record Folder(Root root, Path path, List<String> names) {}

    private record Listing(Folder folder, FileStatus[] entries) {}

    private final Configuration conf;
    private final Predicate<List<String>> keepsFolder;
    private final List<String> coveringBuckets;
    private boolean pruned;

    FolderWalk(Configuration conf, Predicate<List<String>> keepsFolder, List<String> coveringBuckets) {
        this.conf = conf;
        this.keepsFolder = keepsFolder;
        this.coveringBuckets = coveringBuckets;
    }

    /** A path that exists is never taken for a glob. Returns nothing for a path that does not exist. */
    static Optional<Root> root(Configuration conf, Path location) throws IOException {
        FileSystem system = FileSystems.of(conf, location);
        List<String> below = new ArrayList<>();
        for (Path path = location; path != null; path = path.getParent()) {
            try {
                FileStatus status = system.getFileStatus(path);
                if (!below.isEmpty() && !(status.isDirectory() && hasWildcard(below.getFirst()))) {
                    break;
                }
                if (status.isDirectory()) {
                    ForeignLayouts.refuseAround(system, status);
                } else if (system instanceof RawLocalFileSystem local
                        && !local.pathToFile(path).isFile()) {
                    throw new UnskewException(
                            FileSystems.display(path)
                                    + " is a pipe or a device, and a job reads its input more than once. Save it to a file first");
                }
                return Optional.of(new Root(system, status, below));
            } catch (FileNotFoundException _) {
                below.addFirst(path.getName());
            }
        }
        return Optional.empty();
    }

    static Root requireRoot(Configuration conf, Path location) throws IOException {
        return root(conf, location)
                .orElseThrow(() -> new UnskewException(FileSystems.display(location) + ": no such file or folder"));
    }

    static UnskewException noMatch(Path glob) {
        return new UnskewException(
                FileSystems.display(glob) + ": no such file or folder, and no file matches it as a glob");
    }

    /** Whether the walk left out a folder by its name. */
    boolean pruned() {
        return pruned;
    }

    /** Returns the files of each root, ordered by path. */
    List<List<Found>> files(List<Root> roots) throws IOException {
        IdentityHashMap<Root, List<Found>> found = new IdentityHashMap<>();
        List<Folder> level = new ArrayList<>();
        for (Root root : roots) {
            found.put(
                    root,
                    new ArrayList<>(root.status().isFile() ? List.of(found(root.status(), List.of())) : List.of()));
            if (root.status().isDirectory()) {
                level.add(new Folder(root, root.status().getPath(), List.of()));
            }
        }
        while (!level.isEmpty()) {
            List<Folder> next = new ArrayList<>();
            for (int from = 0; from < level.size(); from += THREADS * THREADS) {
                for (Listing listing : list(level.subList(from, Math.min(level.size(), from + THREADS * THREADS)))) {
                    visit(
                            settled(listing),
                            Objects.requireNonNull(found.get(listing.folder().root())),
                            next);
                }
            }
            level = next;
        }
        found.values()
                .forEach(files -> files.sort(
                        Comparator.comparing(file -> file.path().toUri().getPath())));
        return roots.stream()
                .map(root -> Objects.requireNonNull(found.get(root)))
                .toList();
    }

    private void visit(Listing listing, List<Found> files, List<Folder> next) throws IOException {
        Folder folder = listing.folder();
        List<String> patterns = folder.root().patterns();
        int depth = folder.names().size();
        GlobFilter glob = depth < patterns.size() ? glob(patterns.get(depth)) : null;
        for (FileStatus entry : listing.entries()) {
            String name = entry.getPath().getName();
            boolean matches = glob == null || name.equals(patterns.get(depth)) || glob.accept(entry.getPath());
            if (matches || isHidden(name)) {
                ForeignLayouts.refuse(folder.root().system(), entry);
            }
            if (!matches || (isHidden(name) && !(glob != null && isHidden(patterns.get(depth))))) {
                continue;
            }
            if (entry.isDirectory()) {
                List<String> names =
                        Stream.concat(folder.names().stream(), Stream.of(name)).toList();
                if (names.size() > MAX_DEPTH) {
                    throw new UnskewException("%s: folders are nested more than %d deep. Look for a link that loops"
                            .formatted(
                                    FileSystems.display(folder.root().status().getPath()), MAX_DEPTH));
                }
                if (keepsFolder.test(names) && !isCovered(folder, name)) {
                    next.add(new Folder(folder.root(), entry.getPath(), names));
                } else {
                    pruned = true;
                }
            } else if (depth + 1 >= patterns.size() && !name.endsWith(COPYING)) {
                files.add(found(entry, folder.names()));
            }
        }
    }

    private boolean isCovered(Folder folder, String name) throws IOException {
        if (coveringBuckets.isEmpty() || !name.equals(PartitionNames.DEFAULT_BUCKET)) {
            return false;
        }
        for (String bucket : coveringBuckets) {
            if (!folder.root().system().exists(FileSystems.child(folder.path(), bucket))) {
                return false;
            }
        }
        return true;
    }

    private static List<Listing> list(List<Folder> folders) throws IOException {
        try {
            return folders.size() < PARALLEL_FROM
                    ? folders.stream().map(FolderWalk::list).toList()
                    : folders.stream()
                            .gather(Gatherers.mapConcurrent(THREADS, (Folder folder) -> list(folder)))
                            .toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static Listing list(Folder folder) {
        try {
            FileSystem system = folder.root().system();
            FileStatus[] entries = system.listStatus(folder.path());
            if (system instanceof RawLocalFileSystem local) {
                refuseUnreachable(local.pathToFile(folder.path()), entries.length);
            }
            return new Listing(folder, entries);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The local file system leaves out of a listing what it cannot open, and the table would lose those rows. */
    private static void refuseUnreachable(File folder, int listed) {
        File[] children = folder.listFiles();
        if (children == null || children.length == listed) {
            return;
        }
        for (File child : children) {
            if (!isHidden(child.getName())
                    && !child.exists()
                    && (child.getName().contains("\uFFFD") || Files.isSymbolicLink(child.toPath()))) {
                throw new UnskewException(
                        child
                                + " is a link to nothing, or has a name that is not valid in this locale. Fix it, or move it out of the table");
            }
        }
    }

    /** A folder below the root may be a table of its own to the run that is changing it. */
    private Listing settled(Listing listing) throws IOException {
        Folder folder = listing.folder();
        if (folder.names().isEmpty()
                || Arrays.stream(listing.entries())
                        .noneMatch(entry -> entry.getPath().getName().equals(Journal.WORK))) {
            return listing;
        }
        Journal.requireWhole(conf, folder.path());
        return list(List.of(folder)).getFirst();
    }

    private static GlobFilter glob(String pattern) {
        try {
            return new GlobFilter(pattern);
        } catch (IOException e) {
            throw new UnskewException(pattern + ": no such file or folder, and not a valid glob", e);
        }
    }

    private static Found found(FileStatus file, List<String> folders) {
        return new Found(file.getPath(), file.getLen(), file.getModificationTime(), folders);
    }

    private static boolean hasWildcard(String name) {
        return name.chars().anyMatch(next -> "*?[{".indexOf(next) >= 0);
    }

    private static boolean isHidden(String name) {
        return name.startsWith("_") || name.startsWith(".");
    }
}
