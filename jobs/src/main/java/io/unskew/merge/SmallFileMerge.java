package io.unskew.merge;

import io.unskew.commit.Commit;
import io.unskew.commit.Rewrite;
import io.unskew.job.Cluster;
import io.unskew.merge.MergeReport.Folder;
import io.unskew.merge.MergeReport.Size;
import io.unskew.merge.MergeWork.Purpose;
import io.unskew.table.DataFile;
import io.unskew.table.Destination;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import io.unskew.table.WrittenFile;
import io.unskew.table.text.Dialect;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Merges small files: in a table, into another folder, or among a job's own output. Rows never cross folders, and only
 * files of one layout are joined. The client holds a few hundred bytes for each file, and a task one file's buffers.
 */
public final class SmallFileMerge {
    private static final Size NOTHING = new Size(0, 0);

    private SmallFileMerge() {}

    /** Says what a merge would do, from sizes alone. Files whose layouts turn out to differ will stay apart. */
    public static MergeReport explain(
            Configuration conf, TableScan scan, MergeOptions options, boolean inPlace, Consumer<String> notes)
            throws IOException {
        Places places = new Places(conf, scan.table());
        Selection selection = inPlace
                ? Selection.inPlace(conf, scan, places, options, notes)
                : Selection.toCopy(conf, scan, places, options, notes);
        List<Folder> changes = new ArrayList<>(
                selection.empty().stream().map(SmallFileMerge::dropped).toList());
        for (List<Part> group : selection.groups()) {
            if (group.size() > 1 || !inPlace) {
                Size replaced = Size.of(group.stream().map(Part::file).toList());
                changes.add(new Folder(group.getFirst().folder(), replaced, new Size(1, replaced.bytes())));
            }
        }
        return MergeReport.of(selection, changes, 0, 0);
    }

    /** Merges the partitions that the scan's filter keeps. If they are compact, nothing is written at all. */
    public static MergeReport inPlace(Cluster cluster, TableScan scan, MergeOptions options) throws IOException {
        Configuration conf = cluster.conf();
        Rewrite.requireAtomicRename(conf, scan.table().location());
        Places places = new Places(conf, scan.table());
        Rewrite.prepare(conf, places.root());
        Selection selection = Selection.inPlace(conf, scan, places, options, cluster.progress()::note);
        Map<Path, List<List<Part>>> groups = new LinkedHashMap<>();
        Map<Path, List<Part>> empty = new HashMap<>();
        for (List<Part> group : selection.groups()) {
            groups.computeIfAbsent(places.rootOf(group.getFirst().file()), _ -> new ArrayList<>())
                    .add(group);
        }
        for (Part part : selection.empty()) {
            groups.computeIfAbsent(places.rootOf(part.file()), _ -> new ArrayList<>());
            empty.computeIfAbsent(places.rootOf(part.file()), _ -> new ArrayList<>())
                    .add(part);
        }
        List<Folder> changes = new ArrayList<>();
        long rows = 0;
        int changed = selection.groups().stream().mapToInt(List::size).sum()
                + selection.empty().size();
        for (Map.Entry<Path, List<List<Part>>> root : groups.entrySet()) {
            try (Rewrite rewrite = cluster.closing(Rewrite.begin(conf, root.getKey()))) {
                IdentityHashMap<Rewrite.Group, Part> parts = new IdentityHashMap<>();
                List<Rewrite.Group> swaps = new ArrayList<>();
                List<Part> made = new MergeJob(cluster, rewrite.staging(), options.targetSize())
                        .settle(root.getValue(), Purpose.IN_PLACE);
                for (Part part : Stream.concat(made.stream(), empty.getOrDefault(root.getKey(), List.of()).stream())
                        .toList()) {
                    if (part.staged() || part.bytes() == 0) {
                        swaps.add(new Rewrite.Group(part.originals(), part.staged() ? part.written() : null));
                        parts.put(swaps.getLast(), part);
                    } else {
                        changed--;
                    }
                }
                cluster.progress().phase("commit");
                for (Rewrite.Group group : rewrite.publish(swaps)) {
                    Part part = Objects.requireNonNull(parts.get(group));
                    changes.add(part.staged() ? joined(part) : dropped(part));
                    rows += part.rows();
                    changed -= part.originals().size();
                }
            }
        }
        return MergeReport.of(selection, changes, rows, changed);
    }

    /** Writes all rows of the partitions that the scan's filter keeps to the destination, in the same folders. */
    public static MergeReport into(
            Cluster cluster, TableScan scan, MergeOptions options, Destination.Folder destination) throws IOException {
        Configuration conf = cluster.conf();
        try (Commit commit = cluster.closing(Commit.begin(conf, destination))) {
            Selection selection =
                    Selection.toCopy(conf, scan, new Places(conf, scan.table()), options, cluster.progress()::note);
            MergeJob job = new MergeJob(cluster, commit.staging(), options.targetSize());
            List<Part> parts = new ArrayList<>(
                    selection.recent() > 0
                            ? job.run(selection.groups(), Purpose.COPY)
                            : job.settle(selection.groups(), Purpose.COPY));
            parts.sort(Comparator.comparing(part -> part.originals().getFirst().path()));
            if (!oneDefinitionFits(scan.table(), parts)) {
                commit.omitDefinition();
            }
            cluster.progress().phase("commit");
            commit.publish(parts.stream().map(Part::written).toList(), List.of());
            List<Folder> changes = Stream.concat(
                            parts.stream().map(SmallFileMerge::joined),
                            selection.empty().stream().map(SmallFileMerge::dropped))
                    .toList();
            return MergeReport.of(
                    selection, changes, parts.stream().mapToLong(Part::rows).sum(), 0);
        }
    }

    /** CSV files as people save them are read by their headers, past titles and empty rows, which no DDL can say. */
    private static boolean oneDefinitionFits(Table table, List<Part> parts) {
        boolean asSaved = table.storage().format() == FormatKind.CSV
                && table.storage().option(Storage.HEADER).isEmpty();
        return !asSaved
                && table.columns().size() > 0
                && !differ(parts, part -> part.file().storage())
                && !(table.inferred() && differ(parts, Part::layout));
    }

    private static boolean differ(List<Part> parts, Function<Part, Object> property) {
        return parts.stream().map(property).distinct().count() > 1;
    }

    /**
     * Joins neighbours among a job's staged files, in each folder whose mean size is below {@code mergeBelow}. The
     * files of a folder keep their order. No job runs if there is nothing to join.
     */
    public static List<WrittenFile> compact(
            Cluster cluster,
            Destination.Folder destination,
            Path staging,
            List<WrittenFile> files,
            long targetSize,
            long mergeBelow)
            throws IOException {
        if (files.size() < 2) {
            return files;
        }
        Storage storage = destination.table().storage();
        if (storage.format() == FormatKind.TEXT
                && storage.option(Storage.DELIMITER).isEmpty()) {
            storage = storage.with(Storage.DELIMITER, Dialect.HIVE_DELIMITER);
        }
        Map<Path, WrittenFile> written = new HashMap<>();
        Map<String, List<Part>> folders = new HashMap<>();
        for (WrittenFile file : files) {
            written.put(file.path(), file);
            folders.computeIfAbsent(file.folder(), _ -> new ArrayList<>())
                    .add(Part.original(new DataFile(file.path(), file.bytes(), 0, storage, List.of()), file.folder()));
        }
        List<List<Part>> groups = new ArrayList<>();
        for (List<Part> folder : folders.values()) {
            if (folder.stream().mapToLong(Part::bytes).sum() / folder.size() < mergeBelow) {
                groups.addAll(MergeJob.plan(folder, targetSize, true));
            }
        }
        groups.removeIf(group -> group.size() == 1);
        for (Part part : new MergeJob(cluster, staging, targetSize).run(groups, Purpose.KEEP_ORDER)) {
            long rows = part.originals().stream()
                    .mapToLong(original -> Objects.requireNonNull(written.remove(original.path()))
                            .rows())
                    .sum();
            written.put(
                    part.originals().getFirst().path(),
                    new WrittenFile(part.file().path(), part.folder(), rows, part.bytes()));
        }
        return files.stream()
                .map(file -> written.get(file.path()))
                .filter(Objects::nonNull)
                .toList();
    }

    private static Folder joined(Part part) {
        return new Folder(part.folder(), Size.of(part.originals()), new Size(1, part.bytes()));
    }

    private static Folder dropped(Part empty) {
        return new Folder(empty.folder(), new Size(1, 0), NOTHING);
    }
}
