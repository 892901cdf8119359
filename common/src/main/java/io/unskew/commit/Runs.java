package io.unskew.commit;

import io.unskew.data.UnskewException;
import io.unskew.table.FileSystems;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The runs that have a folder in one table's work folder, living or dead. */
record Runs(Volume volume, Path root, Path work) {
    /** How long a run on another host may fail to touch its folder before it counts as dead. */
    static final Duration LEASE = Duration.ofSeconds(60);
    /** How long to wait for the swap of a living run. */
    static final Duration PATIENCE = Duration.ofMinutes(10);

    /** @param swapping whether it holds, or is asking for, the table's lock */
    record Run(Claim claim, FileStatus folder, boolean swapping) {}

    static Runs in(Volume volume, Path root) {
        return new Runs(volume, root, new Path(root, Journal.WORK));
    }

    /** The runs that make a table which does not exist yet. */
    static Runs beside(Volume volume, Path root) {
        Path parent = Objects.requireNonNullElse(root.getParent(), root);
        return new Runs(volume, root, Volume.below(parent, Journal.WORK + "." + Owner.digest(root.getName())));
    }

    List<Run> list() throws IOException {
        List<Run> runs = new ArrayList<>();
        for (FileStatus folder : volume.list(work)) {
            Optional<Claim> claim = Claim.parse(folder.getPath().getName());
            if (claim.isPresent()) {
                boolean swapping = volume.exists(new Path(folder.getPath(), Workspace.LOCK));
                if (!swapping && !volume.exists(folder.getPath())) {
                    // Either it ended, or it was taken over and its lock is now under another name.
                    return list();
                }
                runs.add(new Run(claim.get(), folder, swapping));
            }
        }
        return runs;
    }

    boolean isDead(Run run) {
        Owner owner = run.claim().owner();
        if (owner.isSelf()) {
            return !Workspace.isOpen(run.claim());
        }
        if (owner.isHere()) {
            return !owner.isRunning();
        }
        // An object store keeps no time for a folder, and could not fence a run that was wrongly given up.
        return volume.atomic && System.currentTimeMillis() - run.folder().getModificationTime() > LEASE.toMillis();
    }

    /** Undoes and removes what dead runs left, and returns the living. */
    List<Run> recover() throws IOException {
        List<Run> living = new ArrayList<>();
        for (Run run : list()) {
            if (!isDead(run)) {
                living.add(run);
            } else if (!recover(run)) {
                return recover();
            }
        }
        return living;
    }

    /** Recovers dead runs, and removes the work folder unless a living one is in it. */
    void sweep() throws IOException {
        if (volume.exists(work)) {
            recover();
            volume.removeIfEmpty(work);
        }
    }

    /** Returns false if another run got there first. */
    boolean recover(Run dead) throws IOException {
        Path folder = dead.folder().getPath();
        try (Workspace adopted = Workspace.adopt(this, dead)) {
            if (adopted == null) {
                pause();
                return false;
            }
        } catch (IOException e) {
            if (dead.swapping()) {
                throw new UnskewException(
                        "%s was left half-swapped by a run of %s, and this run cannot restore it from %s: %s"
                                .formatted(
                                        FileSystems.display(root), dead.folder().getOwner(), folder, e.getMessage()),
                        e);
            }
            // Staged files that belong to another user harm nothing, and that user's next run removes them.
        }
        return true;
    }

    /**
     * Returns once no living run excludes the claim. Of two that publish their claims at once, the later gives way. A
     * run on another host is watched until it shows life or its lease ends, so that a rerun there needs no delay.
     */
    void requireNoRival(Claim claim) throws IOException {
        long start = System.currentTimeMillis();
        Map<String, Long> firstSeen = new HashMap<>();
        while (true) {
            boolean contested = false;
            for (Run run : recover()) {
                Claim other = run.claim();
                if (other.id().equals(claim.id()) || !claim.excludes(other)) {
                    continue;
                }
                contested = true;
                long touched = run.folder().getModificationTime();
                boolean certain = other.owner().isHere()
                        || !volume.atomic
                        || firstSeen.computeIfAbsent(other.id(), _ -> touched) != touched;
                boolean mayGiveWay = claim.precedes(other) && System.currentTimeMillis() - start < 15_000;
                if (certain && !mayGiveWay) {
                    throw busy(run, other.kind() == Claim.Kind.MERGE ? "merging" : "writing");
                }
            }
            if (!contested) {
                return;
            }
            pause();
        }
    }

    UnskewException busy(Run run, String doing) {
        Owner owner = run.claim().owner();
        String where = owner.isHere() ? "process " + owner.pid() : "on another host, or of another user";
        String way = volume.atomic || owner.isHere()
                ? "Try again when it has ended."
                : "If it is dead, see " + run.folder().getPath() + " and docs/output.md.";
        return new UnskewException(
                "another run (%s) is already %s %s. %s".formatted(where, doing, FileSystems.display(root), way));
    }

    static void pause() throws InterruptedIOException {
        try {
            Thread.sleep(50);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
