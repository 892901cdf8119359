package io.unskew.data;

import java.util.List;
import java.util.stream.Stream;

/** Spills rows into a few files by key. Each level hashes anew, so that a file that is still too large can be split. */
public final class SpillPartitions {
    public static final int COUNT = 16;

    private final RowCodec codec;
    private final List<SpillFile> files;
    private final long seed;

    public SpillPartitions(Workspace workspace, List<Type> types, int level) {
        codec = new RowCodec(types);
        files = Stream.generate(() -> new SpillFile(workspace, types))
                .limit(COUNT)
                .toList();
        seed = KeyEncoder.evenlySpaced(level + 1);
    }

    public void add(Batch batch, Keys keys) {
        BytesColumn packed = codec.pack(batch);
        for (int row = 0; row < batch.rows(); row++) {
            files.get(KeyEncoder.reduce(KeyEncoder.mix(keys.hashes()[row] + seed), COUNT))
                    .add(packed, row);
        }
    }

    /** Ends the writing. */
    public List<SpillFile> files() {
        files.forEach(SpillFile::seal);
        return files;
    }
}
