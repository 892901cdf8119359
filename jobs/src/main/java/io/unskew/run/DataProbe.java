package io.unskew.run;

import io.unskew.data.Workspace;
import io.unskew.expr.Expr;
import io.unskew.job.Cluster;
import io.unskew.plan.Pipeline;
import io.unskew.plan.Probe;
import io.unskew.plan.Resources;
import io.unskew.shuffle.Sample;
import io.unskew.stage.Flow;
import io.unskew.stage.Host;
import io.unskew.stage.HostedTask;
import io.unskew.stage.Stage;
import io.unskew.table.DataFile;
import io.unskew.table.Table;
import io.unskew.table.TableFiles;
import io.unskew.table.TableScan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Answers the planner's questions from the file system, and keeps the time that this takes. */
public final class DataProbe implements Probe {
    private final Cluster cluster;
    private final Sampler sampler;
    private final Host host;
    private final Map<Listing, List<DataFile>> listings = new HashMap<>();
    private final Set<String> notes = new HashSet<>();

    private record Listing(Table table, Expr filter) {}

    DataProbe(Cluster cluster, RunOptions options, Scratch scratch) {
        this.cluster = cluster;
        host = new ClientHost(cluster.conf(), resources(cluster).clientMemory(), "sample");
        sampler = new Sampler(host, options.badRows(), (pipeline, schema) -> {
            Stage.Output output = scratch.newOutput("sample", schema);
            Stage.Input input = new Stage.Input(pipeline.data().source(), Flow.of(pipeline.steps(), new Flow.Write(0)));
            Stage stage = new Stage(
                    options.seed(),
                    List.of(input),
                    List.of(),
                    List.of(output),
                    options.badRows(),
                    Long.MAX_VALUE,
                    null);
            return scratch.dataset(
                    output,
                    new StageRunner(cluster)
                            .run("sample " + pipeline.data().name(), stage, List.of(pipeline.data()), 0, 0)
                            .files(0));
        });
    }

    static Resources resources(Cluster cluster) {
        return new Resources(
                cluster.embedded(),
                cluster.slots(),
                cluster.taskMemory(),
                cluster.sharedMemory(),
                Runtime.getRuntime().maxMemory() / 3);
    }

    @Override
    public List<DataFile> list(TableScan scan) {
        return listings.computeIfAbsent(
                new Listing(scan.table(), scan.filter()),
                _ -> unchecked(() -> TableFiles.list(cluster.conf(), scan, this::note)));
    }

    @Override
    public Sample size(Pipeline pipeline) {
        return unchecked(() -> sampler.size(pipeline));
    }

    @Override
    public Sample keys(Pipeline pipeline, List<Expr> keys, double fraction, int reducers) {
        return unchecked(() -> sampler.keys(pipeline, keys, fraction, reducers));
    }

    @Override
    public Workspace workspace() {
        return new HostedTask(host, 0, 0, 1);
    }

    @Override
    public void note(String note) {
        if (notes.add(note)) {
            cluster.progress().note(note);
        }
    }

    private interface Reading<T> {
        T read() throws IOException;
    }

    private static <T> T unchecked(Reading<T> reading) {
        try {
            return reading.read();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
