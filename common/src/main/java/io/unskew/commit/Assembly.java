package io.unskew.commit;

import io.unskew.table.WrittenFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Lays staged files out as they will be in the table. A folder that the table lacks is built whole in staging and
 * arrives by one rename. A folder that it has gets single files, and so keeps its owner, group, mode and ACLs.
 */
final class Assembly {
    private final Workspace workspace;
    private final Volume volume;
    private final Path tree;
    private final Set<String> leaving;
    private final Map<String, Boolean> existing = new ConcurrentHashMap<>();
    private final Map<String, Long> added = new ConcurrentHashMap<>();
    private final Set<String> folders = ConcurrentHashMap.newKeySet();
    private final Set<String> arrivals = ConcurrentHashMap.newKeySet();

    /** @param leaving the files that the swap removes */
    Assembly(Workspace workspace, Set<String> leaving) {
        this.workspace = workspace;
        this.volume = workspace.volume();
        this.tree = new Path(workspace.staging(), "table-" + workspace.id());
        this.leaving = leaving;
    }

    /** The staged counterpart of the table's root. */
    Path tree() {
        return tree;
    }

    /** Numbers the files after those that stay in the folder. Safe on several threads. */
    void addParts(String folder, List<WrittenFile> files) throws IOException {
        int number = 0;
        FileStatus neighbour = null;
        for (FileStatus entry : prepare(folder) ? volume.list(live(folder)) : List.<FileStatus>of()) {
            String name = Target.name(entry);
            if (entry.isFile() && !Journal.isHidden(name)) {
                neighbour = entry;
                number = Math.max(number, leaving.contains(Volume.join(folder, name)) ? 0 : PartNames.after(name));
            }
        }
        int last = number + files.size() - 1;
        for (WrittenFile file : files) {
            String place = Volume.join(folder, PartNames.of(number++, last, workspace.id(), file.path()));
            Path staged = Volume.below(tree, place);
            volume.move(file.path(), staged);
            FileStatus status = volume.fs.getFileStatus(staged);
            if (neighbour != null) {
                match(status, neighbour);
            }
            add(place, status.getLen());
        }
    }

    void addText(String name, String text) throws IOException {
        prepare("");
        volume.write(Volume.below(tree, name), text, false);
        add(name, text.getBytes(StandardCharsets.UTF_8).length);
    }

    /** A file in a partition whose rights differ from the table's must not be open to more users than the others. */
    private void match(FileStatus file, FileStatus neighbour) throws IOException {
        if (volume.atomic
                && (neighbour.hasAcl()
                        || !file.getGroup().equals(neighbour.getGroup())
                        || !file.getPermission().equals(neighbour.getPermission()))) {
            Rights rights = Rights.of(volume, neighbour);
            new Rights(file.getOwner(), file.getGroup(), rights.mode(), rights.acl()).giveTo(volume, file.getPath());
            try {
                volume.fs.setOwner(file.getPath(), null, rights.group());
            } catch (IOException _) {
                // A user may add to a folder without belonging to the group of the files in it.
            }
        }
    }

    private void add(String place, long length) throws IOException {
        added.put(place, length);
        if (exists(Volume.parent(place))) {
            arrivals.add(place);
        }
    }

    /** Makes the folder in staging, and returns whether the table has it. */
    private boolean prepare(String folder) throws IOException {
        volume.makeFolders(Volume.below(tree, folder));
        for (String level = folder; !level.isEmpty() && !exists(level); level = Volume.parent(level)) {
            folders.add(level);
            if (exists(Volume.parent(level))) {
                arrivals.add(level);
            }
        }
        return exists(folder);
    }

    private boolean exists(String folder) throws IOException {
        Boolean known = existing.get(folder);
        if (known == null) {
            known = (folder.isEmpty() || exists(Volume.parent(folder))) && volume.exists(live(folder));
            existing.put(folder, known);
        }
        return known;
    }

    private Path live(String place) {
        return Volume.below(workspace.root(), place);
    }

    Changes changes() {
        return new Changes(
                List.copyOf(leaving),
                new TreeMap<>(added),
                folders.stream().sorted().toList());
    }

    List<Swap.Arrival> arrivals() {
        return arrivals.stream()
                .sorted()
                .map(place -> new Swap.Arrival(Volume.below(tree, place), place))
                .toList();
    }
}
