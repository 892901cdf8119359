package io.unskew.table.text;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.table.DataFile;
import io.unskew.table.FileSystems;
import io.unskew.table.Format;
import io.unskew.table.Storage;
import io.unskew.table.Table;
import io.unskew.table.TableReader;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Infers the column types of undeclared files of text fields: from all rows of a small table, and the first of a large one. */
public final class Inference {
    /** A table of up to this many bytes on disk is read whole. */
    public static final long WHOLE_BYTES = 16 << 20;

    private static final int SAMPLED_FILES = 16;
    private static final long SAMPLED_CELLS = 400_000;
    /** Stops at a small file that unpacks to a huge one. */
    private static final long WHOLE_CELLS = 32_000_000;

    private Inference() {}

    public static boolean readsWhole(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::length).sum() <= WHOLE_BYTES;
    }

    /** Returns the files to look at: all of a small table. */
    public static List<DataFile> sample(List<DataFile> files) {
        return readsWhole(files) ? files : spread(files);
    }

    /** Returns a few files from all over a table, its first and last among them. */
    public static List<DataFile> spread(List<DataFile> files) {
        return files.size() <= SAMPLED_FILES
                ? files
                : IntStream.range(0, SAMPLED_FILES)
                        .mapToObj(index -> files.get((int) ((files.size() - 1L) * index / (SAMPLED_FILES - 1))))
                        .toList();
    }

    /** Returns {@code _c0}, {@code _c1} and so on. */
    public static List<String> unnamed(int count) {
        return names(Collections.nCopies(count, ""));
    }

    /** Makes a header's cells into names: a blank one becomes {@code _c3} by its position, and a repeated one {@code name_2}. */
    public static List<String> names(List<String> cells) {

        Set<String> written = cells.stream().map(Inference::folded).collect(Collectors.toSet());
        Map<String, Integer> repeats = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (String cell : cells) {
            String stem = cell.isEmpty() ? "_c" + names.size() : cell;
            String name;
            do {
                int repeat = repeats.merge(folded(stem), 1, Integer::sum);
                name = repeat == 1 ? stem : stem + "_" + repeat;
            } while (!name.equals(cell) && written.contains(folded(name)));
            names.add(name);
        }
        return names;
    }

    /** Returns a name as lookups see it. */
    public static String folded(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** Decodes a cell of a header. Unlike a value, a name cannot carry bytes that are not text. */
    public static String headerCell(DataFile file, byte[] cell) {
        String name = new String(cell, StandardCharsets.UTF_8);
        if (name.indexOf(0) >= 0 || !Arrays.equals(name.getBytes(StandardCharsets.UTF_8), cell)) {
            throw new UnskewException(
                    "%s: the header is not %s text. Name its encoding with --read ALIAS.charset, such as windows-1252, GBK or UTF-16LE"
                            .formatted(FileSystems.display(file.path()), Transcoder.charset(file.storage())));
        }
        return name.replace('\u00a0', ' ').strip();
    }

    /** Counts the fields of a file's rows. */
    public interface Width {
        int of(DataFile file) throws IOException;
    }

    /** Inspects files that have no header. The table is as wide as the widest. */
    public static Format.Inspection inspectUnnamed(Configuration conf, List<DataFile> files, Width width)
            throws IOException {
        int fields = 0;
        for (DataFile file : sample(files)) {
            try {
                fields = Math.max(fields, width.of(file));
            } catch (IOException e) {
                throw FileSystems.unreadable(file.path(), e);
            }
        }
        return new Format.Inspection(
                columns(conf, files, unnamed(fields)), files.getFirst().storage(), true);
    }

    static Schema columns(Configuration conf, List<DataFile> files, List<String> names) throws IOException {
        return schema(names, guesses(conf, files, names, false));
    }

    public static Schema schema(List<String> names, List<TypeGuess> guesses) {
        return new Schema(IntStream.range(0, guesses.size())
                .mapToObj(
                        index -> new Field(names.get(index), guesses.get(index).type()))
                .toList());
    }

    /**
     * Reads the files as strings. Bad rows say nothing of the types, and the job reports them.
     *
     * @param emptyIsString whether an empty value that is not null makes its column a string
     */
    public static List<TypeGuess> guesses(
            Configuration conf, List<DataFile> files, List<String> names, boolean emptyIsString) throws IOException {
        DataFile first = files.getFirst();
        if (names.isEmpty()) {
            throw new UnskewException("%s is empty, so its columns are unknown. Declare them with --schema"
                    .formatted(FileSystems.display(first.path())));
        }
        Schema strings = new Schema(
                names.stream().map(name -> new Field(name, Type.STRING)).toList());
        List<TypeGuess> guesses = Stream.generate(() -> new TypeGuess(emptyIsString))
                .limit(names.size())
                .toList();
        List<DataFile> sample = sample(files);
        long cells = readsWhole(files) ? WHOLE_CELLS : SAMPLED_CELLS / sample.size();
        try (TableReader reader = new TableReader(
                conf, TableScan.all(Table.of("ALIAS", first.path(), strings, first.storage())), (_, _) -> false)) {
            for (DataFile file : sample) {
                reader.read(file.whole(), new Sink() {
                    private long seen;

                    @Override
                    public void accept(Batch batch) {
                        seen += (long) batch.rows() * guesses.size();
                        for (int index = 0; index < guesses.size(); index++) {
                            guesses.get(index).see((BytesColumn) batch.column(index), batch.rows());
                        }
                    }

                    @Override
                    public void finish() {}

                    @Override
                    public boolean wantsMore() {
                        return seen < cells;
                    }
                });
            }
        }
        return guesses;
    }

    /**
     * Names the delimiter that the files agree on. Where they differ, each is left to be read with its own.
     *
     * @param delimiter gives a file's delimiter, or nothing if it shows none
     */
    public static Storage withDelimiter(
            Configuration conf, List<DataFile> files, String usual, TextFile.Question<String> delimiter) {
        Storage storage = files.getFirst().storage();
        if (storage.option(Storage.DELIMITER).isPresent()) {
            return storage;
        }
        Set<String> found = new HashSet<>();
        for (DataFile file : spread(files)) {
            try {
                found.add(TextFile.peek(conf, file, delimiter));
            } catch (UnskewException _) {
                // The job names the fault if it reads this file, and a filter may prune it.
            }
        }
        found.remove("");
        return found.size() > 1
                ? storage
                : storage.with(Storage.DELIMITER, found.stream().findAny().orElse(usual));
    }
}
