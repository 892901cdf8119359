package io.unskew.join;

import io.unskew.data.Batch;
import io.unskew.data.Block;
import io.unskew.data.KeyEncoder;
import io.unskew.data.KeyIndex;
import io.unskew.data.Type;
import io.unskew.data.Workspace;
import io.unskew.expr.Expr;
import io.unskew.expr.Projection;
import io.unskew.shuffle.HashBuckets;
import io.unskew.shuffle.Routing;
import java.util.List;

/**
 * Routes a join's rows: by hash, or over the slices of a hot key, or anywhere if they can match nothing. A retried mapper
 * draws the same salts, which keeps every row exactly once.
 *
 * @param keys each table's key expressions
 * @param hotKeys packed, in the order of {@code salts}
 * @param scatters whether rows that match nothing are spread out, and not hashed to one reducer
 */
public record SaltedJoinRouter(
        JoinTree tree,
        List<List<Expr>> keys,
        List<Integer> strict,
        HashBuckets buckets,
        Block hotKeys,
        List<Salt> salts,
        int[] reducers,
        boolean scatters)
        implements Routing {

    @Override
    public Router open(int tag, Workspace workspace) {
        return new TableRouter(this, tag, workspace);
    }

    private static final class TableRouter implements Router {
        private final SaltedJoinRouter plan;
        private final int tag;
        private final JoinKeys keys;
        private final KeyIndex hot;
        private final Salt[] salts;
        /** By hot key, the slice of its next row. */
        private final int[] nextSlice;

        private final boolean[] seen;
        private final boolean keepsUnmatched;
        private final long seed;
        private long scattered;

        TableRouter(SaltedJoinRouter plan, int tag, Workspace workspace) {
            this.plan = plan;
            this.tag = tag;
            List<Type> types = Projection.types(plan.keys.get(tag));
            keys = new JoinKeys(plan.keys.get(tag), plan.strict, workspace);
            hot = KeyIndex.of(types, plan.hotKeys);
            salts = plan.salts.toArray(Salt[]::new);
            nextSlice = new int[salts.length];
            seen = new boolean[salts.length];
            keepsUnmatched = plan.tree.keepsUnmatched(tag);
            seed = workspace.nextSeed();
            scattered = seed;
        }

        @Override
        public void route(Batch batch, int[] first, int[] count) {
            JoinKeys.Of of = keys.of(batch);
            long[] hashes = of.keys().hashes();
            for (int row = 0; row < first.length; row++) {
                first[row] = plan.buckets.bucket(hashes[row]);
            }
            if (salts.length > 0) {
                salt(hot.find(of.keys()), first, count);
            }
            boolean[] unmatchable = of.unmatchable();
            for (int row = 0; unmatchable != null && row < first.length; row++) {
                if (unmatchable[row]) {
                    count[row] = keepsUnmatched ? 1 : 0;
                    first[row] = plan.scatters ? plan.buckets.bucket(KeyEncoder.evenlySpaced(scattered++)) : first[row];
                }
            }
        }

        private void salt(int[] found, int[] first, int[] count) {
            for (int row = 0; row < found.length; row++) {
                int key = found[row];
                if (key != KeyIndex.ABSENT) {
                    Salt salt = salts[key];
                    first[row] = salt.firstBucket() + (salt.tag() == tag ? nextSlice(key) : 0);
                    count[row] = salt.tag() == tag ? 1 : salt.slices();
                }
            }
        }

        /** A mapper's first row of a key goes to the first slice, which {@link ReduceSideJoin} relies on. */
        private int nextSlice(int key) {
            int slice = nextSlice[key];
            if (seen[key]) {
                nextSlice[key] = slice + 1 == salts[key].slices() ? 0 : slice + 1;
            } else {
                seen[key] = true;
                nextSlice[key] = KeyEncoder.reduce(KeyEncoder.mix(seed + key), salts[key].slices());
            }
            return slice;
        }
    }
}
