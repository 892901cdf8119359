package io.unskew.stage;

import io.unskew.data.Sink;
import java.util.ArrayList;
import java.util.List;

/** Runs each tag's rows through steps of its own, and then all of them through common steps. */
public record UnionBucket(List<List<Step>> byTag, List<Step> common) implements BucketStep {
    public static UnionBucket of(Step... steps) {
        return new UnionBucket(List.of(List.of()), List.of(steps));
    }

    @Override
    public List<Sink> open(Task task, int bucket, Sink next) {
        Sink union = Step.open(common, task, next);
        List<Sink> sinks = new ArrayList<>();
        for (List<Step> steps : byTag) {
            boolean last = sinks.size() == byTag.size() - 1;
            sinks.add(Step.open(steps, task, last ? union : Sink.of(union::accept)));
        }
        return sinks;
    }

    @Override
    public int buffers() {
        return Step.buffers(common)
                + byTag.stream().mapToInt(Step::buffers).max().orElse(0);
    }
}
