package io.unskew.join;

import io.unskew.data.Batch;
import io.unskew.data.Sink;
import io.unskew.data.Type;
import io.unskew.data.Values;
import io.unskew.stage.BucketStep;
import io.unskew.stage.Step;
import io.unskew.stage.Task;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Joins the tables of one bucket, which the secondary sort delivers with the streamed table last. It works for inputs
 * of any size.
 *
 * <p>In the slices of a hot key, each copied row is seen many times, but may stand alone in the result only once. Where
 * {@link JoinTree#firstSliceDecides} holds, the other slices leave such rows out. Otherwise the slices vote: each emits
 * the copies that it would output, and a later job counts the votes.
 *
 * @param salts by rising bucket
 * @param votes whether the output has one more column: 0 for a row of the result, or how many votes a copy needs
 */
public record ReduceSideJoin(JoinTree tree, List<Salt> salts, boolean votes) implements BucketStep {
    @Override
    public List<Sink> open(Task task, int bucket, Sink next) {
        Sink[] sinks = new Sink[tree.tables()];
        open(tree, saltOf(bucket), bucket, task, next, sinks);
        return List.of(sinks);
    }

    @Override
    public int buffers() {
        return tree.tables() - 1;
    }

    private @Nullable Salt saltOf(int bucket) {
        int found = Collections.binarySearch(salts, new Salt(0, bucket, 0), Comparator.comparingInt(Salt::firstBucket));
        int index = found >= 0 ? found : -found - 2;
        return index < 0 ? null : salts.get(index);
    }

    private void open(JoinTree node, @Nullable Salt salt, int bucket, Task task, Sink next, Sink[] sinks) {
        switch (node) {
            case JoinTree.Table table -> sinks[table.tag()] = next;
            case JoinTree.Pair pair -> {
                Sink after = Step.open(pair.after(), task, next);
                HashJoin join = new HashJoin(pair.spec(), output(pair, salt, bucket, after), task, 0);
                boolean buffersLeft = pair.spec().buffersLeft();
                open(pair.side(buffersLeft), salt, bucket, task, join.buffered(), sinks);
                open(pair.side(!buffersLeft), salt, bucket, task, join.streamed(after::finish), sinks);
            }
        }
    }

    private JoinOutput output(JoinTree.Pair pair, @Nullable Salt salt, int bucket, Sink next) {
        Consumer<Batch> result = votes ? needingVotes(0, next) : next::accept;
        if (salt == null || !pair.contains(salt.tag())) {
            return JoinOutput.all(result);
        }
        Consumer<Batch> copies;
        if (votes) {
            copies = needingVotes(pair.spec().type() == JoinType.SEMI ? 1 : salt.slices(), next);
        } else {
            copies = bucket == salt.firstBucket() ? result : _ -> {};
        }
        return pair.left().contains(salt.tag())
                ? new JoinOutput(result, result, copies)
                : new JoinOutput(result, copies, result);
    }

    private static Consumer<Batch> needingVotes(long needed, Sink next) {
        return batch -> next.accept(batch.beside(Values.repeat(Type.BIGINT, needed, batch.rows())));
    }
}
