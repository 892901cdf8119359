package io.unskew.commit;

import io.unskew.data.UnskewException;
import io.unskew.table.DataFile;
import io.unskew.table.WrittenFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Replaces groups of a live table's files by files that hold the same rows. A group is replaced only if all its files
 * are closed and just as they were listed, which is checked again once they are out of every writer's reach.
 */
public final class Rewrite implements Closeable {
    /** Other readers miss the rows of one swap while it lasts, so swaps are kept short. */
    private static final int FILES_IN_A_SWAP = 2_000;

    /**
     * Files of one folder, and what takes their place.
     *
     * @param joined a staged file whose name ends as it should in the table; null if the originals hold no rows
     */
    public record Group(List<DataFile> originals, @Nullable WrittenFile joined) {}

    private final Workspace workspace;
    private final Volume volume;
    private int named;

    private Rewrite(Workspace workspace) {
        this.workspace = workspace;
        this.volume = workspace.volume();
    }

    /** Refuses an object store, with no call to it. */
    public static void requireAtomicRename(Configuration conf, Path root) {
        if (!Volume.renamesAtomically(conf, root)) {
            throw new UnskewException(root + " is on an object store, where a rename is a copy, so --in-place is not"
                    + " safe. Use --output, or add the scheme to " + Volume.ATOMIC_SCHEMES + " if renames are atomic.");
        }
    }

    /** Recovers dead runs, and throws if a living one is merging the table. Writes nothing else. */
    public static void prepare(Configuration conf, Path root) throws IOException {
        requireAtomicRename(conf, root);
        Volume volume = Volume.of(conf, root);
        Runs runs = Runs.in(volume, volume.fs.makeQualified(root));
        runs.requireNoRival(Claim.of(Claim.Kind.MERGE, ""));
        runs.sweep();
    }

    public static Rewrite begin(Configuration conf, Path root) throws IOException {
        requireAtomicRename(conf, root);
        Volume volume = Volume.of(conf, root);
        return new Rewrite(
                Workspace.open(Runs.in(volume, volume.fs.makeQualified(root)), Claim.of(Claim.Kind.MERGE, "")));
    }

    public Path staging() {
        return workspace.staging();
    }

    /** Returns the groups that were replaced. After a failure each group is either replaced or as it was. */
    public synchronized List<Group> publish(List<Group> groups) throws IOException {
        workspace.lock();
        List<Group> replaced = new ArrayList<>();
        List<Group> batch = new ArrayList<>();
        int files = 0;
        for (Group group : groups) {
            if (files > 0 && files + group.originals().size() > FILES_IN_A_SWAP) {
                replaced.addAll(swap(batch));
                batch = new ArrayList<>();
                files = 0;
            }
            batch.add(group);
            files += group.originals().size();
        }
        replaced.addAll(swap(batch));
        workspace.closeAfterSuccess();
        return replaced;
    }

    private List<Group> swap(List<Group> candidates) throws IOException {
        Map<String, FileStatus> present = survey(workspace.root(), candidates);
        List<Group> groups = unchanged(candidates, present);
        while (!groups.isEmpty()) {
            Changes changes = new Changes(new ArrayList<>(), new LinkedHashMap<>(), List.of());
            List<Swap.Arrival> arrivals = new ArrayList<>();
            for (Group group : groups) {
                describe(group, present, changes, arrivals);
            }
            Swap swap = Swap.begin(workspace, changes);
            List<Group> intact = unchanged(groups, survey(workspace.old(), groups));
            if (intact.size() == groups.size()) {
                swap.complete(arrivals);
                break;
            }
            Swap.undo(workspace);
            groups = intact;
        }
        return groups;
    }

    private void describe(Group group, Map<String, FileStatus> present, Changes changes, List<Swap.Arrival> arrivals) {
        String folder = Volume.parent(place(group.originals().getFirst()));
        for (DataFile original : group.originals()) {
            changes.removed().add(place(original));
            String checksum = Volume.join(folder, "." + original.path().getName() + ".crc");
            if (present.containsKey(checksum)) {
                changes.removed().add(checksum);
            }
        }
        WrittenFile joined = group.joined();
        if (joined != null) {
            String place = Volume.join(folder, PartNames.of(named++, 0, workspace.id(), joined.path()));
            changes.added().put(place, joined.bytes());
            arrivals.add(new Swap.Arrival(joined.path(), place));
        }
    }

    /** What the groups' folders hold below {@code base}, by relative path. */
    private Map<String, FileStatus> survey(Path base, List<Group> groups) throws IOException {
        Set<String> folders = new HashSet<>();
        groups.forEach(
                group -> folders.add(Volume.parent(place(group.originals().getFirst()))));
        Map<String, FileStatus> files = new ConcurrentHashMap<>();
        volume.forEach(folders, folder -> {
            for (FileStatus file : volume.list(Volume.below(base, folder))) {
                files.put(Volume.join(folder, file.getPath().getName()), file);
            }
        });
        return files;
    }

    private List<Group> unchanged(List<Group> groups, Map<String, FileStatus> present) throws IOException {
        IdentityHashMap<Group, List<Path>> same = new IdentityHashMap<>();
        for (Group group : groups) {
            List<Path> paths = new ArrayList<>();
            for (DataFile file : group.originals()) {
                FileStatus now = present.get(place(file));
                if (now != null && now.getLen() == file.length() && now.getModificationTime() == file.modified()) {
                    paths.add(now.getPath());
                }
            }
            if (paths.size() == group.originals().size()) {
                same.put(group, paths);
            }
        }
        Set<Path> open = OpenFiles.among(
                volume, same.values().stream().flatMap(List::stream).toList());
        return groups.stream()
                .filter(group -> same.containsKey(group) && Collections.disjoint(open, same.get(group)))
                .toList();
    }

    private String place(DataFile file) {
        String root = workspace.root().toUri().getPath();
        String path = file.path().toUri().getPath();
        String prefix = root.endsWith("/") ? root : root + "/";
        if (!path.startsWith(prefix)) {
            throw new IllegalArgumentException(path + " is not below " + root);
        }
        return path.substring(prefix.length());
    }

    @Override
    public synchronized void close() throws IOException {
        workspace.close();
    }
}
