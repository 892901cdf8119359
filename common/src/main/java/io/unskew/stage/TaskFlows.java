package io.unskew.stage;

import io.unskew.data.Batch;
import io.unskew.data.Sink;
import io.unskew.table.TableWriter;
import java.util.ArrayList;
import java.util.List;

/** Opens a task's flows, and keeps account of the files that they write. */
final class TaskFlows {
    /** Opens the map side of a shuffle. */
    interface Shuffle {
        Sink open(Flow.Emit emit, Task task);
    }

    static final Shuffle NO_SHUFFLE = (emit, _) -> {
        throw new IllegalStateException("only a mapper can shuffle: " + emit);
    };

    private record Writer(int output, TableWriter writer) {}

    private final Stage stage;
    private final Host host;
    private final Task task;
    private final Shuffle shuffle;
    private final List<Writer> writers = new ArrayList<>();

    TaskFlows(Stage stage, Host host, Task task, Shuffle shuffle) {
        this.stage = stage;
        this.host = host;
        this.task = task;
        this.shuffle = shuffle;
    }

    Sink open(Flow flow) {
        return switch (flow) {
            case Flow.Then(List<Step> chain, Flow next) -> Step.open(chain, task, open(next));
            case Flow.Tee(List<Flow> branches) ->
                new Tee(branches.stream().map(this::open).toList());
            case Flow.Emit emit -> shuffle.open(emit, task);
            case Flow.Write(int index) -> {
                Stage.Output output = stage.outputs().get(index);
                TableWriter writer = new TableWriter(
                        host.conf(),
                        output.folder(),
                        output.staging(),
                        host.attempt() + "-" + writers.size(),
                        task.memory());
                writers.add(new Writer(index, writer));
                yield writer;
            }
        };
    }

    /** Once every flow has finished. */
    List<Manifest.File> files() {
        return writers.stream()
                .flatMap(each -> each.writer().files().stream().map(file -> new Manifest.File(each.output(), file)))
                .toList();
    }

    private record Tee(List<Sink> branches) implements Sink {
        @Override
        public void accept(Batch batch) {
            for (Sink branch : branches) {
                branch.accept(batch);
            }
        }

        @Override
        public void finish() {
            branches.forEach(Sink::finish);
        }

        @Override
        public boolean wantsMore() {
            return branches.stream().anyMatch(Sink::wantsMore);
        }
    }
}
