package io.unskew.stage;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** What a task does with its rows: a tree of steps that ends in outputs and shuffles. */
public sealed interface Flow extends Serializable {
    record Then(Step step, Flow next) implements Flow {}

    record Tee(List<Flow> branches) implements Flow {}

    record Write(int output) implements Flow {}

    record Emit(int lane, int tag) implements Flow {}

    static Flow of(List<Step> steps, Flow end) {
        Flow flow = end;
        for (Step step : steps.reversed()) {
            flow = new Then(step, flow);
        }
        return flow;
    }

    default Stream<Step> steps() {
        return switch (this) {
            case Then(Step step, Flow next) -> Stream.concat(Stream.of(step), next.steps());
            case Tee(List<Flow> branches) -> branches.stream().flatMap(Flow::steps);
            case Write _, Emit _ -> Stream.empty();
        };
    }

    /** How many of its parts buffer rows, and so share the task's memory. */
    default int buffers() {
        return switch (this) {
            case Then(Step step, Flow next) -> step.buffers() + next.buffers();
            case Tee(List<Flow> branches) ->
                branches.stream().mapToInt(Flow::buffers).sum();
            case Write _, Emit _ -> 1;
        };
    }
}
