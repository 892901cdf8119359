package io.unskew.commit;

import io.unskew.data.UnskewException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Changes a table's files under its lock: sync the journal, move the old aside, move the new in, remove the journal.
 * That removal is the one instant at which the change counts. Whoever finds a journal undoes it, so a command that was
 * killed can be run again and doubles nothing.
 */
final class Swap {
    /** A staged file or folder, and its place below the table's root. */
    record Arrival(Path staged, String place) {}

    private final Workspace workspace;
    private final Volume volume;
    private final Changes changes;

    private Swap(Workspace workspace, Changes changes) {
        this.workspace = workspace;
        this.volume = workspace.volume();
        this.changes = changes;
    }

    /** Opens a swap and moves the removed files aside. Closing the workspace undoes it, unless it was completed. */
    static Swap begin(Workspace workspace, Changes changes) throws IOException {
        Swap swap = new Swap(workspace, changes);
        Set<String> folders = new HashSet<>();
        changes.removed().forEach(file -> folders.add(Volume.parent(file)));
        workspace.makeOld(folders);
        swap.volume.write(workspace.journal(), changes.toText(), true);
        workspace.requireLock();
        for (boolean markers : new boolean[] {true, false}) {
            swap.volume.forEach(swap.removed(markers), file -> swap.volume.move(swap.live(file), swap.aside(file)));
        }
        return swap;
    }

    void complete(List<Arrival> arrivals) throws IOException {
        volume.forEach(arrivals, arrival -> volume.move(arrival.staged(), live(arrival.place())));
        if (!volume.fs.delete(workspace.journal(), false)) {
            throw workspace.lost();
        }
    }

    /** Restores the table if the workspace has a journal. May itself be cut short and repeated. */
    static void undo(Workspace workspace) throws IOException {
        Volume volume = workspace.volume();
        if (!volume.exists(workspace.journal())) {
            return;
        }
        try (InputStream in = volume.fs.open(workspace.journal())) {
            String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            new Swap(workspace, Changes.parse(text, workspace.journal())).undo();
        }
        volume.remove(workspace.journal());
    }

    private void undo() throws IOException {
        // Where a file replaces one of the same name, only the copy set aside tells which of the two is in place.
        Set<String> fresh = new HashSet<>(changes.added().keySet());
        changes.removed().forEach(fresh::remove);
        volume.forEach(fresh, this::withdraw);
        for (String folder : changes.folders().reversed()) {
            volume.removeIfEmpty(live(folder));
        }
        volume.forEach(removed(false), this::restore);
        volume.forEach(removed(true), this::restore);
    }

    private void withdraw(String file) throws IOException {
        FileStatus status = volume.status(live(file));
        if (status == null) {
            return;
        }
        if (!Objects.equals(changes.added().get(file), status.getLen())) {
            throw new UnskewException(live(file) + " came from a run that did not finish, and has been changed since."
                    + " Move it out of the table, and run the command again to restore the files from before.");
        }
        volume.remove(live(file));
    }

    private void restore(String file) throws IOException {
        FileStatus original = volume.status(aside(file));
        if (original == null) {
            return;
        }
        Path place = live(file);
        FileStatus occupant = volume.status(place);
        if (occupant == null) {
            volume.makeFolders(place.getParent());
        } else if (Journal.isHidden(place.getName())) {
            volume.remove(place);
        } else if (!volume.atomic && occupant.getLen() == original.getLen()) {
            return; // The move was cut short between its copy and its delete.
        } else {
            // A writer has used the name again, and both files hold rows.
            place = Volume.below(place.getParent(), "restored-" + workspace.id() + "-" + place.getName());
        }
        volume.move(aside(file), place);
    }

    /** Success markers leave first and return last, so that none stands beside a part of the data. */
    private List<String> removed(boolean markers) {
        List<String> files = new ArrayList<>(changes.removed());
        files.removeIf(file -> file.endsWith(Journal.SUCCESS) != markers);
        return files;
    }

    private Path live(String file) {
        return Volume.below(workspace.root(), file);
    }

    private Path aside(String file) {
        return Volume.below(workspace.old(), file);
    }
}
