package io.unskew.job;

import io.unskew.commit.Owner;
import io.unskew.data.UnskewException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.slf4j.LoggerFactory;

/** One run's private folder. The next run removes it if its owner has died: at once on the same host, and
 * elsewhere when it has not been touched for a while. */
final class Scratch implements Closeable {
    /** Names the folder in which runs make theirs. */
    static final String ROOT = "unskew.scratch.dir";

    static final FsPermission PRIVATE = FsPermission.createImmutable((short) 0700);

    private static final String PREFIX = "unskew-run-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "(\\w+)-(\\d{1,18})-(\\d+)-\\w+");
    private static final Duration HEARTBEAT = Duration.ofMinutes(1);
    private static final Duration LEASE = Duration.ofMinutes(30);

    private final FileSystem fs;
    private final Path folder;
    private final Thread heartbeat;
    private final AtomicInteger made = new AtomicInteger();

    Scratch(Configuration conf, Engine engine) throws IOException {
        Path root = engine.scratchRoot();
        fs = root.getFileSystem(conf);
        folder = fs.makeQualified(new Path(root, name(Owner.SELF)));
        try {
            fs.mkdirs(root);
            makePrivate(folder);
        } catch (IOException e) {
            throw new UnskewException(
                    "cannot make a scratch folder in %s (%s). Name another place with -D %s=DIR."
                            .formatted(root, e, ROOT),
                    e);
        }
        sweep(root, engine);
        heartbeat = Thread.ofPlatform().daemon().name("unskew-scratch").start(this::beat);
    }

    private void makePrivate(Path path) throws IOException {
        if (!fs.mkdirs(path, PRIVATE)) {
            throw new IOException("cannot make " + path);
        }
    }

    Path newFolder(String name) throws IOException {
        Path fresh = new Path(folder, made.incrementAndGet() + "-" + name.replaceAll("[^\\w-]", "_"));
        makePrivate(fresh);
        return fresh;
    }

    private void beat() {
        while (true) {
            try {
                Thread.sleep(HEARTBEAT);
                // A change within the folder takes the file system's clock, by which other hosts judge it.
                Path pulse = new Path(folder, "pulse");
                fs.createNonRecursive(
                                pulse, true, 512, fs.getDefaultReplication(pulse), fs.getDefaultBlockSize(pulse), null)
                        .close();
                fs.delete(pulse, false);
            } catch (InterruptedException _) {
                return;
            } catch (IOException e) {
                LoggerFactory.getLogger(Scratch.class).warn("Cannot touch {}", folder, e);
            }
        }
    }

    private void sweep(Path root, Engine engine) throws IOException {
        FileStatus own = fs.getFileStatus(folder);
        for (Path other : siblings(root)) {
            try {
                FileStatus status = fs.getFileStatus(other);
                if (status.getOwner().equals(own.getOwner()) && isDead(status, own.getModificationTime())) {
                    for (FileStatus job : fs.listStatus(other)) {
                        engine.stopOrphan(job.getPath());
                    }
                    fs.delete(other, true);
                }
            } catch (IOException e) {
                // Another run may be sweeping it too. What stays is tried again next time.
                LoggerFactory.getLogger(Scratch.class).info("Cannot remove {}", other, e);
            }
        }
    }

    /** A local root is usually /tmp, whose other entries need not be read, and whose links must not be followed. */
    private List<Path> siblings(Path root) throws IOException {
        if (fs instanceof org.apache.hadoop.fs.LocalFileSystem local) {
            java.io.File[] found = local.pathToFile(root)
                    .listFiles(file -> file.getName().startsWith(PREFIX) && !Files.isSymbolicLink(file.toPath()));
            return found == null
                    ? List.of()
                    : Stream.of(found)
                            .map(file -> new Path(root, new Path(null, null, file.getName())))
                            .toList();
        }
        return Stream.of(fs.listStatus(root, path -> path.getName().startsWith(PREFIX)))
                .map(FileStatus::getPath)
                .toList();
    }

    static String name(Owner owner) {
        String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
        return PREFIX + String.join("-", owner.machine(), Long.toString(owner.pid()), owner.started(), id);
    }

    private static boolean isDead(FileStatus run, long now) {
        Matcher name = NAME.matcher(run.getPath().getName());
        if (!name.matches()) {
            return false;
        }
        Owner owner = new Owner(name.group(1), Long.parseLong(name.group(2)), name.group(3));
        return owner.isHere() ? !owner.isRunning() : now - run.getModificationTime() > LEASE.toMillis();
    }

    @Override
    public void close() throws IOException {
        heartbeat.interrupt();
        fs.delete(folder, true);
    }
}
