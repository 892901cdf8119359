package io.unskew.commit;

import io.unskew.data.UnskewException;
import io.unskew.table.DataFile;
import io.unskew.table.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/** Keeps readers from taking a table for whole while a swap is open. A table that nobody writes costs a few calls. */
public final class Journal {
    /** The hidden folder, in a table's root, that exists while a run writes there or after one was killed. */
    public static final String WORK = "_unskew";

    static final String SUCCESS = "_SUCCESS";

    private static final int MOST_LISTINGS = 10;
    private static final int STICKY = 01000;

    /** Lists the files of a table. */
    public interface Listing {
        List<DataFile> list() throws IOException;
    }

    private Journal() {}

    static boolean isHidden(String name) {
        return name.startsWith("_") || name.startsWith(".");
    }

    /**
     * Returns once no swap is open in the table that holds this file or folder. It waits for a living run, and undoes
     * the swap of a dead one, as a database does with a hot journal.
     *
     * @throws UnskewException if the swap stays open, or was left by another user
     */
    public static void requireWhole(Configuration conf, Path tableRoot) throws IOException {
        Volume volume = Volume.of(conf, tableRoot);
        stamp(volume, folderOf(volume, tableRoot));
    }

    /** Lists a table as it was between two swaps, which a check before the listing cannot ensure. */
    public static List<DataFile> listWhole(Configuration conf, Path tableRoot, Listing listing) throws IOException {
        Volume volume = Volume.of(conf, tableRoot);
        Path root = folderOf(volume, tableRoot);
        List<Long> before = stamp(volume, root);
        List<DataFile> previous = null;
        for (int attempt = 0; attempt < MOST_LISTINGS; attempt++) {
            List<DataFile> files;
            try {
                files = listing.list();
            } catch (FileNotFoundException e) {
                if (stamp(volume, root).equals(before)) {
                    throw e;
                }
                files = null;
            }
            List<Long> after = stamp(volume, root);
            // Arriving files change the stamp too. A swap shows itself by a file that has gone.
            if (files != null && (after.equals(before) || (previous != null && keepsAll(previous, files)))) {
                return files;
            }
            before = after;
            previous = files;
        }
        throw new UnskewException("files keep leaving " + tableRoot + " while it is listed. Try again later.");
    }

    private static boolean keepsAll(List<DataFile> previous, List<DataFile> files) {
        Set<Path> present = new HashSet<>();
        files.forEach(file -> present.add(file.path()));
        return previous.stream().allMatch(file -> present.contains(file.path()));
    }

    /**
     * Waits for open swaps, and returns times that a later swap changes. A run may have its root in any folder above,
     * but only those that partition folders lead to are watched closely, since the others change for many reasons.
     */
    private static List<Long> stamp(Volume volume, Path path) throws IOException {
        List<Long> times = new ArrayList<>();
        boolean close = true;
        for (Path root = path; root != null; root = root.getParent()) {
            Runs runs = Runs.in(volume, root);
            FileStatus work = volume.status(runs.work());
            FileStatus folder = close || work != null ? volume.status(root) : null;
            // Anybody can make a work folder in a shared place such as /tmp, which must not stop readers below it.
            if (work != null && folder != null && (close || (volume.mode(folder) & STICKY) == 0)) {
                await(runs).forEach(run -> times.add(run.folder().getModificationTime()));
                times.add(work.getModificationTime());
            }
            if (close && folder != null) {
                times.add(folder.getModificationTime());
            }
            close = close && (root.getName().contains("=") || root.getName().startsWith("HIVE_"));
        }
        return times;
    }

    private static Path folderOf(Volume volume, Path path) throws IOException {
        Path qualified = volume.fs.makeQualified(path);
        FileStatus status = volume.status(qualified);
        return status != null && status.isFile() ? qualified.getParent() : qualified;
    }

    private static List<Runs.Run> await(Runs runs) throws IOException {
        long deadline = System.currentTimeMillis() + Runs.PATIENCE.toMillis();
        while (true) {
            List<Runs.Run> all = runs.list();
            Runs.Run open = null;
            for (Runs.Run run : all) {
                open = run.swapping() ? run : open;
            }
            if (open == null) {
                return all;
            }
            if (runs.isDead(open)) {
                requireOwn(runs, open);
                runs.recover(open);
            } else if (System.currentTimeMillis() > deadline) {
                throw runs.busy(open, "changing");
            } else {
                Runs.pause();
            }
        }
    }

    /** A reader must not move files, with its own rights, on the word of a journal that somebody else wrote. */
    private static void requireOwn(Runs runs, Runs.Run dead) throws IOException {
        String owner = dead.folder().getOwner();
        String user = runs.volume() instanceof LocalVolume
                ? System.getProperty("user.name")
                : UserGroupInformation.getCurrentUser().getShortUserName();
        if (!owner.equals(user)) {
            throw new UnskewException(
                    "%s was left half-swapped by a run of %s. Any Unskew command that %s runs on the table restores it."
                            .formatted(FileSystems.display(runs.root()), owner, owner));
        }
    }
}
