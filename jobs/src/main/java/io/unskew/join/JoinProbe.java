package io.unskew.join;

import io.unskew.data.Batch;
import io.unskew.data.KeyIndex;
import io.unskew.data.Workspace;
import io.unskew.expr.Evaluator;
import io.unskew.expr.Projection;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Streams rows past one {@link JoinTable}. Output leaves in bounded batches, however many partners a row has. */
final class JoinProbe {
    private final JoinSpec spec;
    private final JoinTable table;
    private final JoinOutput output;
    private final Workspace workspace;
    private final JoinKeys keys;
    private final @Nullable Evaluator condition;
    private final boolean streamsLeft;
    /** By buffered row; empty unless those rows can be output alone. */
    private final boolean[] matched;
    /** By key; empty unless this is a semi or anti join that buffers its left side. */
    private final int[] settled;

    JoinProbe(JoinSpec spec, JoinTable table, JoinOutput output, Workspace workspace) {
        this.spec = spec;
        this.table = table;
        this.output = output;
        this.workspace = workspace;
        keys = new JoinKeys(spec.streamed().keys(), spec.strict(), workspace);
        condition = spec.hasCondition() ? Projection.evaluator(spec.condition(), workspace) : null;
        streamsLeft = !spec.buffersLeft();
        matched = new boolean[spec.emitsAlone(spec.buffersLeft()) ? table.size() : 0];
        settled = new int[spec.type().pairs() ? 0 : matched.length];
    }

    /** Joins a batch when this table holds every partner that its rows could have. */
    void join(Batch batch) {
        boolean oneForOne = spec.type().pairs()
                && spec.emitsAlone(streamsLeft)
                && output.alone(streamsLeft).equals(output.pairs());
        if (oneForOne && isLookup(batch)) {
            lookUpOuter(batch);
        } else {
            emitAlone(spec, streamsLeft, batch, match(batch), output);
        }
    }

    /** Emits the batch's pairs, and returns which of its rows have a partner here. */
    boolean[] match(Batch batch) {
        workspace.progress();
        int[] found = table.find(keys.of(batch));
        boolean[] partnered = new boolean[batch.rows()];
        if (spec.needsOnlyRightKeys()) {
            markKeys(found, partnered);
        } else if (isLookup(batch)) {
            lookUp(batch, found, partnered);
        } else {
            expand(batch, found, partnered);
        }
        return partnered;
    }

    /** Emits the buffered rows that stand alone, once all streamed rows have passed. */
    void finish() {
        boolean wanted = spec.alone(!streamsLeft) == JoinSpec.Alone.MATCHED;
        int[] rows = IntStream.range(0, matched.length)
                .filter(row -> matched[row] == wanted)
                .toArray();
        table.rows().read(rows, batch -> {
            workspace.progress();
            output.alone(!streamsLeft).accept(padded(spec, !streamsLeft, batch));
        });
    }

    static void emitAlone(JoinSpec spec, boolean leftSide, Batch batch, boolean[] partnered, JoinOutput output) {
        if (!spec.emitsAlone(leftSide)) {
            return;
        }
        boolean wanted = spec.alone(leftSide) == JoinSpec.Alone.MATCHED;
        int[] rows = new int[batch.rows()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            rows[count] = row;
            count += partnered[row] == wanted ? 1 : 0;
        }
        if (count > 0) {
            output.alone(leftSide).accept(padded(spec, leftSide, batch.keep(rows, count)));
        }
    }

    private static Batch padded(JoinSpec spec, boolean leftSide, Batch batch) {
        if (!spec.type().pairs()) {
            return batch;
        }
        Batch nulls = Batch.allNull((leftSide ? spec.right() : spec.left()).types(), batch.rows());
        return leftSide ? batch.beside(nulls) : nulls.beside(batch);
    }

    /** Whether each row has at most one partner, and all of them make a batch of fair size. */
    private boolean isLookup(Batch batch) {
        return table.unique() && (long) table.rows().widest() * batch.rows() <= 8L * Batch.BYTES && condition == null;
    }

    private void lookUpOuter(Batch batch) {
        workspace.progress();
        int[] found = table.find(keys.of(batch));
        int absent = table.size() + 1;
        for (int row = 0; row < found.length; row++) {
            if (matched.length > 0 && found[row] != KeyIndex.ABSENT) {
                matched[found[row]] = true;
            }
            found[row] += absent & (found[row] >> 31);
        }
        output.pairs().accept(paired(batch, found, found.length));
    }

    private void lookUp(Batch batch, int[] found, boolean[] partnered) {
        int[] rows = new int[found.length];
        int count = 0;
        for (int row = 0; row < found.length; row++) {
            int key = found[row];
            partnered[row] = key >= 0;
            rows[count] = row;
            found[count] = key;
            count += ~key >>> 31;
        }
        for (int i = 0; matched.length > 0 && i < count; i++) {
            matched[found[i]] = true;
        }
        if (count > 0) {
            output.pairs().accept(paired(batch.keep(rows, count), found, count));
        }
    }

    private void markKeys(int[] found, boolean[] partnered) {
        for (int row = 0; row < found.length; row++) {
            int key = found[row];
            partnered[row] = key >= 0;
            if (matched.length > 0 && key >= 0 && !matched[table.rowAt(table.start(key))]) {
                for (int place = table.start(key); place < table.start(key + 1); place++) {
                    matched[table.rowAt(place)] = true;
                }
            }
        }
    }

    /** A semi or anti join needs one partner for each left row, so a streamed left row tries a few, and then more. */
    private void expand(Batch batch, int[] found, boolean[] partnered) {
        if (spec.type().pairs() || !streamsLeft) {
            expand(batch, found, partnered, 0, table.size());
            return;
        }
        long tried = 0;
        while (expand(batch, found, partnered, tried, 4 * tried + 1)) {
            tried = 4 * tried + 1;
            Arrays.setAll(found, row -> partnered[row] ? KeyIndex.ABSENT : found[row]);
        }
    }

    /** Pairs each row with its partners number {@code from} to {@code to}, and returns whether any row has more. */
    private boolean expand(Batch batch, int[] found, boolean[] partnered, long from, long to) {
        int capacity = Batch.rowsOfWidth((long) batch.widest() + table.rows().widest());
        int[] streamed = new int[capacity];
        int[] buffered = new int[capacity];
        int count = 0;
        boolean more = false;
        for (int row = 0; row < found.length; row++) {
            int key = found[row];
            if (key == KeyIndex.ABSENT) {
                continue;
            }
            int end = (int) Math.min(table.start(key + 1), table.start(key) + to);
            more |= end < table.start(key + 1);
            for (int place = (int) Math.min(end, table.start(key) + from + settled(key)); place < end; place++) {
                streamed[count] = row;
                buffered[count] = table.rowAt(place);
                if (++count == capacity) {
                    test(batch, streamed, buffered, count, partnered);
                    count = 0;
                }
            }
        }
        test(batch, streamed, buffered, count, partnered);
        return more;
    }

    /** Returns how many of a key's first rows need no further partner. */
    private int settled(int key) {
        if (settled.length == 0) {
            return 0;
        }
        while (table.start(key) + settled[key] < table.start(key + 1)
                && matched[table.rowAt(table.start(key) + settled[key])]) {
            settled[key]++;
        }
        return settled[key];
    }

    /** Applies the further condition to pairs with equal keys. */
    private void test(Batch batch, int[] streamed, int[] buffered, int count, boolean[] partnered) {
        if (count == 0) {
            return;
        }
        workspace.progress();
        Batch pairs = paired(batch.gather(streamed, count), buffered, count);
        int[] passed = new int[count];
        int kept = condition == null ? count : condition.select(pairs, passed);
        for (int i = 0; i < kept; i++) {
            int pair = condition == null ? i : passed[i];
            partnered[streamed[pair]] = true;
            if (matched.length > 0) {
                matched[buffered[pair]] = true;
            }
        }
        if (kept > 0 && spec.type().pairs()) {
            output.pairs().accept(pairs.keep(passed, kept));
        }
    }

    private Batch paired(Batch streamed, int[] buffered, int count) {
        Batch partners = table.rows().fetch(buffered, 0, count);
        return streamsLeft ? streamed.beside(partners) : partners.beside(streamed);
    }
}
