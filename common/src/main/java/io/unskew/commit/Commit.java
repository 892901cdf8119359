package io.unskew.commit;

import io.unskew.data.UnskewException;
import io.unskew.table.Destination;
import io.unskew.table.WrittenFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a job's files in a table, whole or not at all. Tasks write in a hidden folder, so the table may be an input
 * of the job. A new table is staged beside its place and appears by one rename; an existing one is staged inside, so
 * that default ACLs and encryption zones hold, and changes by a {@link Swap}.
 */
public final class Commit implements Closeable {
    private final Volume volume;
    private final Destination.Folder destination;
    private final Target target;
    private final Workspace workspace;
    private final boolean beside;
    private @Nullable String definition;

    private Commit(Volume volume, Destination.Folder destination) throws IOException {
        this.volume = volume;
        this.destination = destination;
        this.definition = destination.definition();
        this.target = new Target(volume, destination);
        Runs inside = Runs.in(volume, target.root());
        Runs outside = Runs.beside(volume, target.root());
        beside = volume.atomic && !volume.exists(target.root());
        workspace = Workspace.open(beside ? outside : inside, claim());
    }

    /** Throws if the destination would be refused. */
    public static void check(Configuration conf, Destination.Folder destination) throws IOException {
        Path root = destination.table().location();
        Journal.requireWhole(conf, root);
        new Target(Volume.of(conf, root), destination).check();
    }

    /** Checks the destination and claims it, after clearing up what dead runs left there. */
    public static Commit begin(Configuration conf, Destination.Folder destination) throws IOException {
        Path root = destination.table().location();
        Volume volume = Volume.of(conf, root);
        Runs.in(volume, root).sweep();
        if (volume.atomic) {
            Runs.beside(volume, root).sweep();
        }
        check(conf, destination);
        return new Commit(volume, destination);
    }

    private Claim claim() {
        boolean appends = destination.mode() == Destination.Mode.APPEND;
        return Claim.of(appends ? Claim.Kind.APPEND : Claim.Kind.REPLACE, target.scope());
    }

    /** A folder that only this user can read. What is not published from it is removed. */
    public Path staging() {
        return workspace.staging();
    }

    /** Writes no {@code _table.sql} after all, for files that one definition would not describe. */
    public synchronized void omitDefinition() {
        definition = null;
    }

    /**
     * Publishes just these files, named {@code part-*} in the given order within each folder. A staged name gives the
     * extension, from its first dot on.
     */
    public synchronized void publish(List<WrittenFile> files, List<WrittenFile> rejected) throws IOException {
        workspace.lock();
        if (!beside) {
            swap(workspace, files, rejected);
        } else if (volume.exists(target.root())) {
            // Another run has made the table meanwhile, as when two write their own partitions of it.
            try (Workspace inside = Workspace.open(Runs.in(volume, target.root()), claim())) {
                inside.lock();
                swap(inside, files, rejected);
                inside.closeAfterSuccess();
            }
        } else {
            Assembly table = assemble(workspace, Set.of(), files, rejected, true);
            for (String marker : markers()) {
                volume.write(Volume.below(table.tree(), marker), "", false);
            }
            volume.move(table.tree(), target.root());
        }
        workspace.closeAfterSuccess();
    }

    private void swap(Workspace inside, List<WrittenFile> files, List<WrittenFile> rejected) throws IOException {
        target.check();
        Set<String> written = new HashSet<>();
        files.forEach(file -> written.add(file.folder()));
        Target.Replaced replaced = target.replaced(written);
        for (String marker : markers()) {
            leave(marker, replaced);
        }
        // Partitions that stay are still described by the definition that they were written with.
        boolean define =
                (target.replacesScope() && target.scope().isEmpty()) || !volume.exists(live(Target.DEFINITION));
        if (define && destination.definition() != null) {
            leave(Target.DEFINITION, replaced);
        }
        Assembly assembly = assemble(inside, replaced.files(), files, rejected, define);
        Swap.begin(inside, assembly.changes()).complete(assembly.arrivals());
        for (String folder : replaced.folders().reversed()) {
            volume.removeIfEmpty(live(folder));
        }
        for (String marker : markers()) {
            try {
                volume.write(live(marker), "", false);
            } catch (IOException e) {
                throw new UnskewException(
                        "all rows are in " + target.root() + ", but " + marker + " could not be written: "
                                + e.getMessage(),
                        e);
            }
        }
    }

    private void leave(String file, Target.Replaced replaced) throws IOException {
        if (volume.exists(live(file))) {
            replaced.files().add(file);
        }
    }

    private Assembly assemble(
            Workspace in, Set<String> leaving, List<WrittenFile> files, List<WrittenFile> rejected, boolean define)
            throws IOException {
        Map<String, List<WrittenFile>> byFolder = new HashMap<>();
        byFolder.put(target.scope(), new ArrayList<>());
        for (WrittenFile file : files) {
            byFolder.computeIfAbsent(file.folder(), _ -> new ArrayList<>()).add(file);
        }
        if (!rejected.isEmpty()) {
            byFolder.put(Volume.join(target.scope(), Target.REJECTED), rejected);
        }
        Assembly assembly = new Assembly(in, leaving);
        volume.forEach(byFolder.entrySet(), folder -> assembly.addParts(folder.getKey(), folder.getValue()));
        if (define && definition != null) {
            assembly.addText(Target.DEFINITION, definition);
        }
        return assembly;
    }

    /** Schedulers wait for the marker of a partition, or for that of the table. */
    private List<String> markers() {
        return target.scope().isEmpty()
                ? List.of(Journal.SUCCESS)
                : List.of(Volume.join(target.scope(), Journal.SUCCESS), Journal.SUCCESS);
    }

    private Path live(String place) {
        return Volume.below(target.root(), place);
    }

    /** Unless the files were published, leaves no trace of the run. */
    @Override
    public synchronized void close() throws IOException {
        workspace.close();
    }
}
