package io.unskew.commit;

import io.unskew.data.UnskewException;
import io.unskew.job.NioFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * The local disk as a killed process sees it: from some call on, nothing changes any more. A halt at a call that only
 * reads leaves the same files as a halt at the next that writes, so only those are counted.
 */
public final class HaltingFileSystem extends FilterFileSystem {
    private static final AtomicInteger LEFT = new AtomicInteger(Integer.MAX_VALUE);
    private static volatile Consumer<Path> beforeRename = _ -> {};

    interface Work {
        void run() throws IOException;
    }

    public HaltingFileSystem() {
        super(new NioFileSystem().getRawFileSystem());
    }

    /** Renames copy and then delete, file by file. */
    static Configuration objectStore() {
        Configuration conf = conf();
        conf.set(Volume.ATOMIC_SCHEMES, "hdfs");
        return conf;
    }

    static Configuration conf() {
        Configuration conf = new Configuration(false);
        conf.setClass("fs.file.impl", HaltingFileSystem.class, FileSystem.class);
        conf.setBoolean("fs.file.impl.disable.cache", true);
        return conf;
    }

    /** Returns false if the work needed no more than this many calls. */
    static boolean haltAfter(int calls, Work work) throws IOException {
        LEFT.set(calls);
        try {
            work.run();
        } catch (IOException | UnskewException e) {
            if (LEFT.get() >= 0) {
                throw e;
            }
        }
        return LEFT.getAndSet(Integer.MAX_VALUE) < 0;
    }

    static void watchingRenames(Consumer<Path> watcher, Work work) throws IOException {
        beforeRename = watcher;
        try {
            work.run();
        } finally {
            beforeRename = _ -> {};
        }
    }

    private static void step() throws IOException {
        if (LEFT.decrementAndGet() < 0) {
            throw new IOException("halted");
        }
    }

    @Override
    protected void rename(Path from, Path to, Options.Rename... options) throws IOException {
        step();
        beforeRename.accept(from);
        if (Volume.renamesAtomically(getConf(), from)) {
            new LocalVolume(fs).move(from, to);
            return;
        }
        java.nio.file.Path source = LocalVolume.local(from);
        Files.copy(source, LocalVolume.local(to));
        for (String below : Folders.entries(source)) {
            step();
            Files.copy(source.resolve(below), LocalVolume.local(to).resolve(below));
        }
        delete(from, true);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        step();
        return super.delete(path, recursive);
    }

    @Override
    public boolean mkdirs(Path path) throws IOException {
        step();
        return super.mkdirs(path);
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        step();
        super.setPermission(path, permission);
    }

    @Override
    public FSDataOutputStream create(
            Path path,
            FsPermission permission,
            boolean overwrite,
            int buffer,
            short copies,
            long block,
            Progressable progress)
            throws IOException {
        step();
        FSDataOutputStream out = super.create(path, permission, overwrite, buffer, copies, block, progress);
        try {
            step();
            return out;
        } catch (IOException e) {
            out.close();
            throw e;
        }
    }
}
