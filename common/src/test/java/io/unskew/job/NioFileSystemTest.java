package io.unskew.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NioFileSystemTest {
    @TempDir
    java.nio.file.Path folder;

    private static FileSystem fs() throws IOException {
        Configuration conf = new Configuration();
        // The stock one is in the cache first, as when a program that embeds Unskew has used it.
        FileSystem.getLocal(conf);
        NioFileSystem.install(conf);
        return FileSystem.getLocal(conf);
    }

    @Test
    void aFileOfAnyNameIsWrittenAloneAndDescribedAsTheSystemDoes() throws IOException {
        java.nio.file.Path file = folder.resolve("a:b, [c] %20");
        Path path = new Path(file.toUri());
        try (FSDataOutputStream out = fs().create(path)) {
            out.writeBytes("rows");
            out.hsync();
        }
        fs().setPermission(path, new FsPermission("640"));

        FileStatus status = fs().getFileStatus(path);
        assertThat(folder.toFile().list()).containsExactly("a:b, [c] %20");
        assertThat(status.getLen()).isEqualTo(4);
        assertThat(status.getOwner()).isEqualTo(Files.getOwner(file).getName());
        assertThat(status.getPermission())
                .hasToString("rw-r-----")
                .hasToString(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        assertThatThrownBy(() -> fs().getFileStatus(new Path(path, "below"))).isInstanceOf(FileNotFoundException.class);
    }

    @Test
    @org.junit.jupiter.api.condition.EnabledOnOs(org.junit.jupiter.api.condition.OS.LINUX)
    void aFullDiskIsAnIoExceptionThatNamesTheFile() {
        assertThatThrownBy(() -> {
                    try (OutputStream out = fs().create(new Path(
                            Files.createSymbolicLink(folder.resolve("full"), java.nio.file.Path.of("/dev/full"))
                                    .toUri()))) {
                        out.write(1);
                    }
                })
                .isInstanceOf(IOException.class)
                .hasMessageContaining("cannot write " + folder.resolve("full"));
    }
}
