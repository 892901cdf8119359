package io.unskew.merge;

import io.unskew.commit.OpenFiles;
import io.unskew.commit.Rewrite;
import io.unskew.data.UnskewException;
import io.unskew.table.DataFile;
import io.unskew.table.FileSystems;
import io.unskew.table.FormatKind;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableFiles;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * What a merge will work on, chosen from a listing.
 *
 * @param files all that were listed
 * @param groups for the job. A group of one is there to be copied, or to show its layout
 * @param empty files of no bytes, which go without being opened
 * @param recent how many small files are open or too young
 */
record Selection(List<DataFile> files, List<List<Part>> groups, List<Part> empty, int recent) {
    /** As Hive and Spark name the files of buckets. */
    private static final String BUCKET = "\\d{6,}_\\d+.*|bucket_\\d{5,}.*|part-\\d+-.*_\\d{5}\\.c\\d{3}.*";

    /** Every file with rows is in a group, since every row must reach the output. */
    static Selection toCopy(
            Configuration conf, TableScan scan, Places places, MergeOptions options, Consumer<String> notes)
            throws IOException {
        List<DataFile> files = list(conf, scan, notes);
        List<List<Part>> groups = new ArrayList<>();
        List<Part> empty = new ArrayList<>();
        int recent = 0;
        for (List<Part> folder : byFolder(files, places)) {
            List<Part> ripe = new ArrayList<>();
            for (Part part : folder) {
                if (part.bytes() == 0) {
                    empty.add(part);
                } else if (isYoung(part, options)) {
                    groups.add(List.of(part));
                    recent++;
                } else {
                    ripe.add(part);
                }
            }
            groups.addAll(MergeJob.plan(ripe, options.targetSize(), false));
        }
        return new Selection(files, groups, empty, recent);
    }

    /** Leaves out large files, files in use, and folders in which no two files fit together. */
    static Selection inPlace(
            Configuration conf, TableScan scan, Places places, MergeOptions options, Consumer<String> notes)
            throws IOException {
        List<DataFile> files = list(conf, scan, notes);
        List<List<Part>> crowded = byFolder(files, places).stream()
                .filter(folder -> folder.size() > 1)
                .toList();
        Predicate<Part> small = part -> !Packing.isLargeEnough(part.bytes(), options.targetSize());
        Map<Path, List<Path>> byRoot = new HashMap<>();
        for (List<Part> folder : crowded) {
            List<Path> paths =
                    byRoot.computeIfAbsent(places.rootOf(folder.getFirst().file()), _ -> new ArrayList<>());
            folder.stream().filter(small).forEach(part -> paths.add(part.file().path()));
        }
        Set<Path> open = new HashSet<>();
        for (Map.Entry<Path, List<Path>> root : byRoot.entrySet()) {
            Rewrite.requireAtomicRename(conf, root.getKey());
            open.addAll(OpenFiles.among(conf, root.getValue()));
        }
        List<List<Part>> groups = new ArrayList<>();
        List<Part> empty = new ArrayList<>();
        int recent = 0;
        for (List<Part> folder : crowded) {
            List<Part> ripe = new ArrayList<>();
            List<Part> blank = new ArrayList<>();
            for (Part part : folder.stream().filter(small).toList()) {
                if (open.contains(part.file().path()) || isYoung(part, options)) {
                    recent++;
                } else {
                    (part.bytes() == 0 ? blank : ripe).add(part);
                }
            }
            if (blank.size() == folder.size()) {
                blank.removeFirst(); // The folder keeps a file, by which some tools know that it was written.
            }
            List<List<Part>> planned = MergeJob.plan(ripe, options.targetSize(), false);
            boolean joins = planned.size() < ripe.size();
            if (!options.notBucketed() && (joins || !blank.isEmpty())) {
                refuseBucketNames(folder);
            }
            groups.addAll(joins ? planned : List.of());
            empty.addAll(blank);
        }
        return new Selection(files, groups, empty, recent);
    }

    private static List<DataFile> list(Configuration conf, TableScan scan, Consumer<String> notes) throws IOException {
        Table table = scan.table();
        if (table.buckets() > 0) {
            throw new UnskewException("table " + table.name()
                    + " is bucketed: Hive finds a row by the position of its file, so the files cannot be merged");
        }
        List<DataFile> files = TableFiles.list(conf, scan, notes);
        for (DataFile file : files) {
            if (!Concatenations.exists(file.storage().format())) {
                throw new UnskewException(
                        "%s is in %s format, which Unskew reads but does not write. Convert the table with unskew copy"
                                .formatted(
                                        FileSystems.display(file.path()),
                                        file.storage().format() == FormatKind.RCFILE ? "RCFile" : "SequenceFile"));
            }
        }
        return table.inferred() ? withoutGuess(files, table.storage()) : files;
    }

    /** A delimiter that was guessed from a few files says nothing of the others, so each shows its own. */
    private static List<DataFile> withoutGuess(List<DataFile> files, Storage storage) {
        Map<String, String> options = new HashMap<>(storage.options());
        if (storage.format() != FormatKind.TEXT
                || !(options.remove(Storage.DELIMITER, "\t") || options.remove(Storage.DELIMITER, "\1"))) {
            return files;
        }
        Storage open = new Storage(storage.format(), options);
        return files.stream()
                .map(file -> new DataFile(file.path(), file.length(), file.modified(), open, file.partition()))
                .toList();
    }

    private static Collection<List<Part>> byFolder(List<DataFile> files, Places places) {
        Map<String, List<Part>> folders = new LinkedHashMap<>();
        for (DataFile file : files) {
            String path = file.path().toUri().getPath();
            List<Part> parts = folders.computeIfAbsent(
                    file.path().toUri().getAuthority() + path.substring(0, path.lastIndexOf('/')),
                    _ -> new ArrayList<>());
            parts.add(Part.original(
                    file,
                    parts.isEmpty()
                            ? places.folder(file.path().getParent(), file)
                            : parts.getFirst().folder()));
        }
        return folders.values();
    }

    private static boolean isYoung(Part part, MergeOptions options) {
        return options.olderThan().isPositive()
                && System.currentTimeMillis() - part.file().modified()
                        < options.olderThan().toMillis();
    }

    private static void refuseBucketNames(List<Part> folder) {
        Pattern bucket = Pattern.compile(BUCKET);
        for (Part part : folder) {
            if (bucket.matcher(part.file().path().getName()).matches()) {
                throw new UnskewException(FileSystems.display(part.file().path())
                        + " is named like a Hive bucket, and merging would break a bucketed table."
                        + " If the table is not bucketed, pass --not-bucketed or declare it");
            }
        }
    }
}
