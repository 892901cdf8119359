package io.unskew.job;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.Syncable;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's local file system without {@code .crc} files, and without the {@code chmod} or {@code ls} process that it
 * forks for each file when libhadoop is absent. New files obey the process's umask as well as Hadoop's.
 */
public final class NioFileSystem extends LocalFileSystem {
    /** Larger reads bypass the buffer, and sampling opens thousands of files for a few kilobytes each. */
    private static final int READ_BUFFER = 16 << 10;

    public NioFileSystem() {
        super(new Raw());
        setWriteChecksum(false);
    }

    /** Makes it the file system of {@code file:} paths, unless another was chosen. */
    public static void install(Configuration conf) {
        Settings.prefer(conf, "fs.file.impl", NioFileSystem.class.getName());
        // The cache may already hold the stock one, and this one is cheap to make.
        Settings.prefer(conf, "fs.file.impl.disable.cache", true);
    }

    static FileAttribute<Set<PosixFilePermission>> mode(FsPermission permission) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permission.getUserAction().SYMBOL
                + permission.getGroupAction().SYMBOL
                + permission.getOtherAction().SYMBOL));
    }

    @Override
    public FSDataInputStream open(Path file, int bufferSize) throws IOException {
        return fs.open(file, bufferSize);
    }

    @Override
    public FSDataOutputStream append(Path file, int bufferSize, Progressable progress) throws IOException {
        return fs.append(file, bufferSize, progress);
    }

    /** Hadoop's own would take a name with a colon for a URI. Checksums that others wrote still go with their files. */
    @Override
    public Path getChecksumFile(Path file) {
        return new Path(file.getParent(), new Path(null, null, "." + file.getName() + ".crc"));
    }

    private static final class Raw extends RawLocalFileSystem {
        private static final long BLOCK_SIZE = 32 << 20;
        private static final String MODE = "unix:mode";
        private static final int SET_ID_BITS = 06000;

        private java.nio.file.Path nio(Path path) {
            return pathToFile(path).toPath();
        }

        @Override
        public FSDataInputStream open(Path file, int bufferSize) throws IOException {
            return super.open(file, Math.min(bufferSize, READ_BUFFER));
        }

        @Override
        public FileStatus getFileStatus(Path path) throws IOException {
            try {
                return new Status(Files.readAttributes(nio(path), PosixFileAttributes.class), makeQualified(path));
            } catch (AccessDeniedException e) {
                throw e;
            } catch (FileSystemException _) {
                throw new FileNotFoundException("File " + path + " does not exist");
            }
        }

        /** As chmod does, this keeps the bit by which a folder hands down its group. */
        @Override
        public void setPermission(Path path, FsPermission permission) throws IOException {
            java.nio.file.Path file = nio(path);
            int kept = Files.isDirectory(file) ? (int) Files.getAttribute(file, MODE) & SET_ID_BITS : 0;
            Files.setAttribute(file, MODE, kept | permission.toShort());
        }

        @Override
        public void setOwner(Path path, @Nullable String user, @Nullable String group) throws IOException {
            java.nio.file.Path file = nio(path);
            UserPrincipalLookupService names = file.getFileSystem().getUserPrincipalLookupService();
            PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
            if (group != null) {
                view.setGroup(names.lookupPrincipalByGroupName(group));
            }
            if (user != null) {
                view.setOwner(names.lookupPrincipalByName(user));
            }
        }

        @Override
        protected boolean mkOneDirWithMode(Path path, File folder, @Nullable FsPermission permission)
                throws IOException {
            if (folder.exists()) {
                return false;
            }
            try {
                Files.createDirectory(
                        folder.toPath(), masked(Objects.requireNonNullElse(permission, FsPermission.getDirDefault())));
                return true;
            } catch (FileAlreadyExistsException _) {
                return false;
            }
        }

        @Override
        protected OutputStream createOutputStreamWithMode(Path path, boolean append, @Nullable FsPermission permission)
                throws IOException {
            File file = pathToFile(path);
            if (!file.exists()) {
                Files.createFile(
                        file.toPath(), masked(Objects.requireNonNullElse(permission, FsPermission.getFileDefault())));
            }
            return new Output(file, append);
        }

        private FileAttribute<Set<PosixFilePermission>> masked(FsPermission permission) {
            return mode(permission.applyUMask(FsPermission.getUMask(getConf())));
        }
    }

    /** Looks up the names of the owner and the group only when asked. */
    private static final class Status extends FileStatus {
        private final transient PosixFileAttributes attributes;

        Status(PosixFileAttributes attributes, Path path) {
            super(
                    attributes.size(),
                    attributes.isDirectory(),
                    1,
                    Raw.BLOCK_SIZE,
                    attributes.lastModifiedTime().toMillis(),
                    attributes.lastAccessTime().toMillis(),
                    null,
                    null,
                    null,
                    path);
            this.attributes = attributes;
        }

        @Override
        public FsPermission getPermission() {
            return FsPermission.valueOf("-" + PosixFilePermissions.toString(attributes.permissions()));
        }

        @Override
        public String getOwner() {
            return attributes.owner().getName();
        }

        @Override
        public String getGroup() {
            return attributes.group().getName();
        }
    }

    /** Reports a full disk as an IOException that names the file, where Hadoop's stream throws an Error. */
    private static final class Output extends FileOutputStream implements Syncable {
        private final File file;

        Output(File file, boolean append) throws IOException {
            super(file, append);
            this.file = file;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
                super.write(bytes, offset, length);
            } catch (IOException e) {
                throw new IOException("cannot write " + file + ": " + e.getMessage(), e);
            }
        }

        @Override
        public void hflush() {}

        @Override
        public void hsync() throws IOException {
            getFD().sync();
        }
    }
}
