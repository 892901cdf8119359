package io.unskew.stage;

import io.unskew.data.Block;
import io.unskew.table.DataFile;
import io.unskew.table.blocks.BlockFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** What tasks have built from broadcast files. Embedded tasks share a JVM, so each table is built and held once. */
public final class Broadcasts {
    private static final Map<Key, Object> BUILT = new ConcurrentHashMap<>();

    private record Key(List<DataFile> files, Object purpose) {}

    private Broadcasts() {}

    static Object get(Host host, List<DataFile> files, Object purpose, Function<List<Block>, ?> build) {
        if (files.isEmpty()) {
            return build.apply(new ArrayList<>());
        }
        return BUILT.computeIfAbsent(new Key(files, purpose), _ -> build.apply(read(host, files)));
    }

    /** Frees what was built from these files. */
    public static void release(List<DataFile> files) {
        BUILT.keySet().removeIf(key -> files.contains(key.files().getFirst()));
    }

    private static List<Block> read(Host host, List<DataFile> files) {
        List<Block> blocks = new ArrayList<>();
        try {
            for (DataFile file : files) {
                DataFile near = new DataFile(
                        host.cached(file.path()), file.length(), file.modified(), file.storage(), file.partition());
                BlockFormat.readBlocks(host.conf(), near.whole(), block -> {
                    host.progress();
                    return blocks.add(block);
                });
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return blocks;
    }
}
