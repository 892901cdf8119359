package io.unskew.stage;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** What a task does with its rows: a tree of steps that ends in outputs and shuffles. */
public sealed interface Flow extends Serializable {
    /** Holds a run of steps as one list, since serializing a long chain of records would overflow the stack. */
    record Then(List<Step> chain, Flow next) implements Flow {}

    record Tee(List<Flow> branches) implements Flow {}

    record Write(int output) implements Flow {}

    record Emit(int lane, int tag) implements Flow {}

    static Flow of(List<Step> steps, Flow end) {
        if (end instanceof Then(List<Step> later, Flow next)) {
            return new Then(Stream.concat(steps.stream(), later.stream()).toList(), next);
        }
        return steps.isEmpty() ? end : new Then(List.copyOf(steps), end);
    }

    default Stream<Step> steps() {
        return switch (this) {
            case Then(List<Step> chain, Flow next) -> Stream.concat(chain.stream(), next.steps());
            case Tee(List<Flow> branches) -> branches.stream().flatMap(Flow::steps);
            case Write _, Emit _ -> Stream.empty();
        };
    }

    /** How many of its parts buffer rows, and so share the task's memory. */
    default int buffers() {
        return switch (this) {
            case Then(List<Step> chain, Flow next) -> Step.buffers(chain) + next.buffers();
            case Tee(List<Flow> branches) ->
                branches.stream().mapToInt(Flow::buffers).sum();
            case Write _, Emit _ -> 1;
        };
    }
}
