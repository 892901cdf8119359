package io.unskew.shuffle;

import io.unskew.data.KeyEncoder;
import io.unskew.data.Type;
import io.unskew.data.Workspace;
import java.util.List;

/** Routes by the hash of the first columns, which every tag has alike. All rows of a key meet in one bucket. */
public record HashRouting(List<Type> keyTypes, HashBuckets buckets) implements Routing {
    public static final HashRouting SINGLE = new HashRouting(List.of(), HashBuckets.plain(1, 1));

    @Override
    public int[] reducers() {
        return buckets.reducers();
    }

    @Override
    public Router open(int tag, Workspace workspace) {
        KeyEncoder encoder = new KeyEncoder(keyTypes);
        return (batch, first, _) -> {
            long[] hashes = encoder.encode(batch.columns(0, keyTypes.size())).hashes();
            for (int row = 0; row < first.length; row++) {
                first[row] = buckets.bucket(hashes[row]);
            }
        };
    }
}
