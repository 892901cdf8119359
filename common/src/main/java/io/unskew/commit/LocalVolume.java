package io.unskew.commit;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The local disk through NIO, which neither forks nor falls back to copying or to a recursive delete. */
final class LocalVolume extends Volume {
    private static final int SET_GROUP_ID = 02000;
    private static final int WITH_STICKY_BIT = 01777;

    LocalVolume(FileSystem raw) {
        super(raw, true);
    }

    static java.nio.file.Path local(Path path) {
        return java.nio.file.Path.of(path.toUri().getPath());
    }

    @Override
    void move(Path from, Path to) throws IOException {
        java.nio.file.Path target = local(to);
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            throw new FileAlreadyExistsException(target.toString(), null, "already exists");
        }
        Files.move(local(from), target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    void makeFolders(Path folder) throws IOException {
        Files.createDirectories(local(folder));
    }

    @Override
    int mode(FileStatus status) throws IOException {
        return (int) Files.getAttribute(local(status.getPath()), "unix:mode") & WITH_STICKY_BIT;
    }

    /** Keeps the bit by which new files take the table's group. */
    @Override
    void setFolderMode(Path folder, int mode) throws IOException {
        int inherited = (int) Files.getAttribute(local(folder), "unix:mode") & SET_GROUP_ID;
        Files.setAttribute(local(folder), "unix:mode", mode | inherited);
    }

    @Override
    boolean removeIfEmpty(Path folder) {
        java.nio.file.Path path = local(folder);
        return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                ? path.toFile().delete()
                : Files.notExists(path);
    }

    @Override
    <T> void forEach(Collection<T> items, Call<T> call) throws IOException {
        inTurn(items, call);
    }
}
