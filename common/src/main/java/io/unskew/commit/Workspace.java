package io.unskew.commit;

import io.unskew.data.UnskewException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;
import org.jspecify.annotations.Nullable;

/**
 * One run's hidden folder: its claim, its lease, its lock, its journal and the files on their way in or out. Every step
 * of a swap names a path inside it, so renaming the folder stops an owner that was wrongly taken for dead.
 */
final class Workspace implements Closeable {
    static final String LOCK = "lock";

    private static final String NEW = "new";
    private static final String OLD = "old";
    private static final String JOURNAL = "journal";
    private static final int RENEW_SECONDS = 5;
    private static final int READABLE = 0755;
    private static final int PRIVATE = 0700;
    private static final Set<String> OPEN = ConcurrentHashMap.newKeySet();

    private final Runs runs;
    private final Volume volume;
    private final Claim claim;
    private final Path folder;
    private final CountDownLatch closed = new CountDownLatch(1);
    /** Folders above the work folder that this run made, deepest first. */
    private final List<Path> made = new ArrayList<>();

    private Workspace(Runs runs, Claim claim, Path folder) {
        this.runs = runs;
        this.volume = runs.volume();
        this.claim = claim;
        this.folder = folder;
    }

    static boolean isOpen(Claim claim) {
        return OPEN.contains(claim.id());
    }

    /** Publishes the claim, and recovers dead runs. Throws if a living run excludes this one. */
    static Workspace open(Runs runs, Claim claim) throws IOException {
        Workspace workspace = new Workspace(runs, claim, new Path(runs.work(), claim.name()));
        OPEN.add(claim.id());
        try {
            workspace.create();
            workspace.renewLease();
            runs.requireNoRival(claim);
            return workspace;
        } catch (IOException | RuntimeException e) {
            try (workspace) {
                throw e;
            }
        }
    }

    /** Takes over a dead run's folder, which closing then restores and removes. Null if another run was faster. */
    static @Nullable Workspace adopt(Runs runs, Runs.Run dead) throws IOException {
        Claim claim = new Claim(dead.claim().id(), Claim.Kind.RECOVER, "", Owner.SELF);
        Path from = dead.folder().getPath();
        Path to = runs.volume().atomic ? new Path(runs.work(), claim.name()) : from;
        if (!OPEN.add(claim.id())) {
            return null;
        }
        try {
            if (!from.getName().equals(to.getName())) {
                runs.volume().move(from, to);
            }
        } catch (IOException | RuntimeException e) {
            OPEN.remove(claim.id());
            if (runs.volume().exists(from)) {
                throw e;
            }
            return null;
        }
        Workspace workspace = new Workspace(runs, claim, to);
        workspace.touch();
        workspace.renewLease();
        return workspace;
    }

    private void create() throws IOException {
        Path above = runs.work().getParent();
        FileStatus existing;
        while ((existing = volume.status(above)) == null && !above.isRoot()) {
            made.add(above);
            above = above.getParent();
        }
        for (int attempt = 1; !tryCreate(attempt == 5); attempt++) {
            Runs.pause();
        }
        volume.makeFolders(staging());
        volume.setFolderMode(staging(), PRIVATE);
        // Whoever may read the table must see its claims, and whoever may write it must be able to add one.
        volume.setFolderMode(folder, READABLE);
        try {
            int mode = existing == null ? 0 : volume.mode(existing);
            volume.setFolderMode(runs.work(), mode | READABLE);
        } catch (IOException _) {
            // Another user's run made it, and has set the same mode.
        }
    }

    /** A run that ends removes the work folder if it is empty, as it is just before ours is made. */
    private boolean tryCreate(boolean last) throws IOException {
        try {
            volume.makeFolders(folder);
            return true;
        } catch (NoSuchFileException e) {
            if (last) {
                throw e;
            }
            return false;
        }
    }

    private void renewLease() {
        Thread.ofPlatform().daemon().name("unskew-lease").start(() -> {
            try {
                while (!closed.await(RENEW_SECONDS, TimeUnit.SECONDS)) {
                    touch();
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private void touch() {
        try {
            volume.fs.setTimes(folder, System.currentTimeMillis(), -1);
        } catch (IOException _) {
            // The next renewal may pass. A lost lease makes the swap fail, and harms no data.
        }
    }

    Volume volume() {
        return volume;
    }

    Path root() {
        return runs.root();
    }

    String id() {
        return claim.id();
    }

    Path staging() {
        return new Path(folder, NEW);
    }

    Path journal() {
        return new Path(folder, JOURNAL);
    }

    /** Where replaced files wait, under the paths that they had in the table. */
    Path old() {
        return new Path(folder, OLD);
    }

    void makeOld(Set<String> folders) throws IOException {
        if (!folders.isEmpty()) {
            volume.makeFolders(old());
            volume.setFolderMode(old(), PRIVATE);
            volume.forEach(folders, below -> volume.makeFolders(Volume.below(old(), below)));
        }
    }

    /**
     * Takes the table's one lock, which is held until {@link #close}. A run raises its flag and then looks for others,
     * so two cannot both see none. The later run lowers its flag while it waits.
     */
    void lock() throws IOException {
        if (!volume.exists(staging())) {
            throw lost();
        }
        Path flag = new Path(folder, LOCK);
        long deadline = System.currentTimeMillis() + Runs.PATIENCE.toMillis();
        while (true) {
            volume.makeFolders(flag);
            List<Runs.Run> others = new ArrayList<>(runs.recover());
            others.removeIf(run -> !run.swapping() || run.claim().id().equals(id()));
            if (others.isEmpty()) {
                return;
            }
            if (System.currentTimeMillis() > deadline) {
                throw runs.busy(others.getFirst(), "changing");
            }
            if (others.stream().anyMatch(run -> run.claim().precedes(claim))) {
                volume.remove(flag);
            }
            Runs.pause();
        }
    }

    /** Writing a journal would make anew a folder that was taken away, but not its lock. */
    void requireLock() throws IOException {
        if (!volume.exists(new Path(folder, LOCK))) {
            throw lost();
        }
    }

    UnskewException lost() {
        return new UnskewException("the staged files in " + folder + " are gone: another run took this one for dead,"
                + " or somebody removed them. Run the command again.");
    }

    /** Undoes an open swap, then removes the folder. If the undo fails, everything stays for the next run. */
    @Override
    public void close() throws IOException {
        if (closed.getCount() == 0) {
            return;
        }
        try {
            Swap.undo(this);
            discard();
        } finally {
            closed.countDown();
            OPEN.remove(claim.id());
        }
    }

    private void discard() throws IOException {
        volume.remove(new Path(folder, LOCK));
        if (volume.exists(old())) {
            Trash.moveToAppropriateTrash(volume.fs, old(), volume.fs.getConf());
        }
        volume.remove(folder);
        boolean empty = volume.removeIfEmpty(runs.work());
        for (Path parent : made) {
            empty = empty && volume.removeIfEmpty(parent);
        }
    }

    /** For a run whose swap is done: what cannot be removed now is hidden, and the next run removes it. */
    void closeAfterSuccess() {
        try {
            close();
        } catch (IOException _) {
            // Failing the run would invite a rerun that appends the same rows again.
        }
    }
}
