package io.unskew.table;

import io.unskew.commit.Journal;
import io.unskew.data.BytesColumn;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.Values;
import io.unskew.table.text.Inference;
import io.unskew.table.text.TextFile;
import io.unskew.table.text.TypeGuess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Makes a table of an undeclared path: its format and delimiter, its columns, and its partition columns. */
public final class TableDiscovery {
    private TableDiscovery() {}

    /**
     * @param columns as the user declared them, or null to take them from the files
     * @param readOptions as {@code --read} gave them, with no escapes left
     */
    public static Table discover(
            Configuration conf, String name, Path location, @Nullable Schema columns, Map<String, String> readOptions)
            throws IOException {
        Storage asked = StorageOptions.apply(Storage.of(FormatKind.TEXT), readOptions);
        Path qualified = location.getFileSystem(conf).makeQualified(location);
        FolderWalk.Root root = FolderWalk.requireRoot(conf, qualified);
        Journal.requireWhole(conf, root.status().getPath());
        List<FolderWalk.Found> found =
                new FolderWalk(conf, _ -> true, List.of()).files(List.of(root)).getFirst();
        if (found.isEmpty() && !root.patterns().isEmpty()) {
            throw FolderWalk.noMatch(qualified);
        }
        List<FolderWalk.Found> filled =
                found.stream().filter(file -> file.length() > 0).toList();
        if (filled.isEmpty() && columns == null) {
            throw new UnskewException("%s is empty, so its columns are unknown. Declare them with --schema '%s=...'"
                    .formatted(FileSystems.display(qualified), name));
        }
        Storage storage = readOptions.containsKey(StorageOptions.FORMAT)
                ? asked
                : new Storage(
                        format(conf, files(filled.isEmpty() ? found : filled, asked), columns != null),
                        asked.options());
        List<DataFile> files = files(filled, storage);
        List<String> keys = partitionKeys(found);
        Format.Inspection inspection = columns == null
                ? Formats.of(storage.format()).inspect(conf, files)
                : new Format.Inspection(
                        storedColumns(conf, files, columns, keys),
                        files.isEmpty() ? storage : Formats.of(storage.format()).detect(conf, files),
                        false);
        List<Field> partitionColumns = keys.stream()
                .filter(key -> inspection.columns().indexOf(key) < 0)
                .map(key -> columns != null && columns.indexOf(key) >= 0
                        ? columns.field(columns.indexOf(key))
                        : inferred(key, found))
                .toList();
        return new Table(
                name,
                qualified,
                inspection.columns(),
                new Schema(partitionColumns),
                inspection.storage(),
                inspection.inferred(),
                null,
                0,
                null);
    }

    private static List<DataFile> files(List<FolderWalk.Found> found, Storage storage) {
        return found.stream()
                .map(file -> TableFiles.dataFile(file, storage, List.of()))
                .toList();
    }

    /** With declared columns, a file of another format fails only a job that reads it, as a filter may prune it. */
    private static FormatKind format(Configuration conf, List<DataFile> files, boolean declared) {
        Map<FormatKind, List<DataFile>> kinds = new TreeMap<>();
        for (DataFile file : Inference.spread(files)) {
            kinds.computeIfAbsent(Signatures.of(conf, file).orElseGet(() -> byName(file)), _ -> new ArrayList<>())
                    .add(file);
        }
        if (kinds.isEmpty()) {
            return FormatKind.TEXT;
        }
        var commonest = Collections.max(
                kinds.entrySet(),
                Comparator.comparingInt(entry -> entry.getValue().size()));
        FormatKind kind = commonest.getKey();
        DataFile typical = commonest.getValue().getFirst();
        if (kind == FormatKind.TEXT || kind == FormatKind.CSV) {
            // These two cannot refuse each other's files, and a header would be taken for a row or a row for a header.
            for (DataFile file : files) {
                if (byName(file) != kind) {
                    throw mixed(typical, kind, file, Signatures.of(conf, file).orElse(byName(file)));
                }
            }
        }
        for (var other : kinds.entrySet()) {
            if (!declared && other.getKey() != kind) {
                throw mixed(typical, kind, other.getValue().getFirst(), other.getKey());
            }
        }
        return kind;
    }

    private static FormatKind byName(DataFile file) {
        String name = TextFile.plainName(file.path());
        return name.endsWith(".csv") || name.endsWith(".tsv") ? FormatKind.CSV : FormatKind.TEXT;
    }

    private static UnskewException mixed(DataFile one, FormatKind kind, DataFile other, FormatKind otherKind) {
        return new UnskewException(
                "a table cannot mix formats, but %s is %s and %s is %s. Pick the files with a glob, or name one format with --read ALIAS.format"
                        .formatted(
                                FileSystems.display(one.path()),
                                kind.name().toLowerCase(Locale.ROOT),
                                FileSystems.display(other.path()),
                                otherKind.name().toLowerCase(Locale.ROOT)));
    }

    /** Folders as deep as a default list bucket, or deeper, are list buckets. */
    private static List<String> partitionKeys(List<FolderWalk.Found> files) {
        int bucketDepth = files.stream()
                .mapToInt(file -> file.folders().indexOf(PartitionNames.DEFAULT_BUCKET))
                .filter(depth -> depth >= 0)
                .min()
                .orElse(Integer.MAX_VALUE);
        Map<String, String> keys = new LinkedHashMap<>();
        files.stream()
                .map(FolderWalk.Found::folders)
                .distinct()
                .sorted(Comparator.comparingInt(folders -> -folders.size()))
                .flatMap(folders -> folders.stream().limit(bucketDepth))
                .map(PartitionNames::key)
                .filter(Objects::nonNull)
                .forEach(key -> keys.putIfAbsent(Inference.folded(key), key));
        return List.copyOf(keys.values());
    }

    /** A declared column that folders name, and that the files lack, is a partition column. */
    private static Schema storedColumns(Configuration conf, List<DataFile> files, Schema declared, List<String> keys)
            throws IOException {
        Set<Integer> named =
                keys.stream().map(declared::indexOf).filter(index -> index >= 0).collect(Collectors.toSet());
        if (named.isEmpty()) {
            return declared;
        }
        Schema stored = files.isEmpty()
                ? Schema.EMPTY
                : Formats.of(files.getLast().storage().format())
                        .inspect(conf, List.of(files.getLast()))
                        .columns();
        boolean positional = stored.names().stream().allMatch(name -> name.startsWith("_c"));
        return declared.select(IntStream.range(0, declared.size())
                .filter(index -> !named.contains(index)
                        || (positional
                                ? stored.size() > declared.size() - named.size() && index < stored.size()
                                : stored.indexOf(declared.field(index).name()) >= 0))
                .boxed()
                .toList());
    }

    private static Field inferred(String key, List<FolderWalk.Found> files) {
        Schema column = Schema.of(new Field(key, Type.STRING));
        List<List<@Nullable String>> values = files.stream()
                .map(FolderWalk.Found::folders)
                .distinct()
                .map(folders -> TableFiles.partition(column, folders))
                .toList();
        TypeGuess guess = new TypeGuess();
        guess.see((BytesColumn) Values.batch(column.types(), values).column(0), values.size());
        return new Field(key, guess.type());
    }
}
