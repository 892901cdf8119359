package io.unskew.commit;

import io.unskew.table.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * A file system, through calls that either do what they say or throw. Hadoop's own {@code rename} does neither: onto an
 * existing folder it nests or copies, and it reports other failures by its result.
 */
sealed class Volume permits LocalVolume {
    /** The URI schemes whose folders are renamed in one step. */
    static final String ATOMIC_SCHEMES = "unskew.commit.atomic-schemes";

    private static final String[] USUALLY_ATOMIC = {"file", "hdfs", "viewfs", "webhdfs", "swebhdfs", "ofs"};
    private static final int CALLS_AT_ONCE = 16;

    interface Call<T> {
        void on(T item) throws IOException;
    }

    final FileSystem fs;
    /** False on an object store, where a rename is a copy and a delete. */
    final boolean atomic;

    Volume(FileSystem fs, boolean atomic) {
        this.fs = fs;
        this.atomic = atomic;
    }

    static Volume of(Configuration conf, Path path) throws IOException {
        FileSystem fs = FileSystems.of(conf, path);
        return fs instanceof RawLocalFileSystem ? new LocalVolume(fs) : new Volume(fs, renamesAtomically(conf, path));
    }

    /** Decides by the scheme alone, so that no connector is loaded. An unknown scheme counts as an object store. */
    static boolean renamesAtomically(Configuration conf, Path path) {
        URI uri = path.toUri().getScheme() == null ? FileSystem.getDefaultUri(conf) : path.toUri();
        return Arrays.asList(conf.getTrimmedStrings(ATOMIC_SCHEMES, USUALLY_ATOMIC))
                .contains(uri.getScheme());
    }

    static Path below(Path folder, String relative) {
        return relative.isEmpty() ? folder : FileSystems.child(folder, relative);
    }

    static String join(String folder, String name) {
        return folder.isEmpty() ? name : folder + "/" + name;
    }

    static String parent(String relative) {
        return relative.substring(0, Math.max(0, relative.lastIndexOf('/')));
    }

    @Nullable
    FileStatus status(Path path) throws IOException {
        try {
            return fs.getFileStatus(path);
        } catch (FileNotFoundException _) {
            return null;
        }
    }

    boolean exists(Path path) throws IOException {
        return status(path) != null;
    }

    /** Returns null for a folder that does not exist. */
    @Nullable
    List<FileStatus> listIfPresent(Path folder) throws IOException {
        try {
            return List.of(fs.listStatus(folder));
        } catch (FileNotFoundException _) {
            return null;
        }
    }

    List<FileStatus> list(Path folder) throws IOException {
        return Objects.requireNonNullElse(listIfPresent(folder), List.of());
    }

    /** Fails if the target exists or its folder does not. */
    void move(Path from, Path to) throws IOException {
        FileUtil.rename(fs, from, to, Options.Rename.NONE);
    }

    void makeFolders(Path folder) throws IOException {
        if (!fs.mkdirs(folder)) {
            throw new IOException("cannot create " + folder);
        }
    }

    int mode(FileStatus status) throws IOException {
        return status.getPermission().toShort();
    }

    void setFolderMode(Path folder, int mode) throws IOException {
        if (atomic) {
            fs.setPermission(folder, new FsPermission((short) mode));
        }
    }

    /** Never removes what somebody has just put there. Returns whether the folder is gone. */
    boolean removeIfEmpty(Path folder) {
        try {
            fs.delete(folder, false);
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    void remove(Path path) throws IOException {
        if (!fs.delete(path, true) && exists(path)) {
            throw new IOException("cannot remove " + path);
        }
    }

    void write(Path file, String text, boolean sync) throws IOException {
        try (FSDataOutputStream out = fs.create(file, true)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
            if (sync && atomic) {
                out.hsync();
            }
        }
    }

    /** Makes the calls in any order. None is still running when this returns or throws. */
    <T> void forEach(Collection<T> items, Call<T> call) throws IOException {
        if (items.size() < 2) {
            inTurn(items, call);
            return;
        }
        try (ExecutorService pool = Executors.newFixedThreadPool(CALLS_AT_ONCE)) {
            List<Future<?>> calls = new ArrayList<>();
            for (T item : items) {
                calls.add(pool.submit(() -> {
                    call.on(item);
                    return item;
                }));
            }
            try {
                for (Future<?> made : calls) {
                    made.get();
                }
            } finally {
                // An interrupted rename might still happen after its undo, so running calls are left to end.
                for (Future<?> waiting : calls) {
                    waiting.cancel(false);
                }
            }
        } catch (ExecutionException e) {
            switch (e.getCause()) {
                case IOException failure -> throw failure;
                case RuntimeException failure -> throw failure;
                case null, default -> throw new IOException(e);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    static <T> void inTurn(Collection<T> items, Call<T> call) throws IOException {
        for (T item : items) {
            call.on(item);
        }
    }
}
