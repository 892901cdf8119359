package io.unskew.run;

import io.unskew.commit.Commit;
import io.unskew.data.Sink;
import io.unskew.data.UnskewException;
import io.unskew.job.Cluster;
import io.unskew.merge.SmallFileMerge;
import io.unskew.plan.Dataset;
import io.unskew.plan.Plan;
import io.unskew.stage.Source;
import io.unskew.stage.Stage;
import io.unskew.table.DataFile;
import io.unskew.table.Destination;
import io.unskew.table.WrittenFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The destinations of a run's writes. Tasks write to staging, and nothing is published until every job has succeeded. */
final class Outputs implements Closeable {
    private final Cluster cluster;
    private final Scratch scratch;
    private final List<Target> targets = new ArrayList<>();
    private final List<WrittenFile> rejected = new ArrayList<>();

    private static final class Target {
        final Destination destination;
        final Stage.Output output;
        final @Nullable Commit commit;
        List<WrittenFile> files = List.of();

        Target(Destination destination, Stage.Output output, @Nullable Commit commit) {
            this.destination = destination;
            this.output = output;
            this.commit = commit;
        }
    }

    Outputs(Cluster cluster, Scratch scratch) {
        this.cluster = cluster;
        this.scratch = scratch;
    }

    void begin(Plan.Write write) throws IOException {
        if (write.destination() instanceof Destination.Folder folder) {
            Commit commit = cluster.closing(Commit.begin(cluster.conf(), folder));
            targets.add(new Target(folder, new Stage.Output(folder.shipped(), commit.staging()), commit));
        } else {
            targets.add(new Target(write.destination(), scratch.newOutput("rows", write.schema()), null));
        }
    }

    Stage.Output output(int write) {
        return targets.get(write).output;
    }

    /** Rows that are set aside go with the first folder. */
    @Nullable
    Path rejects() {
        return targets.stream()
                .filter(target -> target.commit != null)
                .findFirst()
                .map(target -> target.output.staging())
                .orElse(null);
    }

    void written(int write, List<WrittenFile> files) {
        targets.get(write).files = files;
    }

    void rejected(List<WrittenFile> files) {
        rejected.addAll(files);
    }

    void mergeSmallFiles(long targetSize, long mergeBelow) throws IOException {
        for (Target target : targets) {
            if (target.commit != null && target.files.size() > 1) {
                target.files = SmallFileMerge.compact(
                        cluster, target.output.folder(), target.output.staging(), target.files, targetSize, mergeBelow);
            }
        }
    }

    /** The client's sinks come first: they can still refuse a value, and a published folder cannot be taken back. */
    List<RunReport.Output> publish() throws IOException {
        for (Target target : targets) {
            if (target.destination instanceof Destination.Client(Sink sink)) {
                Dataset rows = scratch.dataset(target.output, target.files);
                try (Source.Reader reader = rows.source().open(new ClientHost(cluster.conf(), 0, ""), (problem, _) -> {
                    throw new UnskewException(problem);
                })) {
                    reader.read(rows.files().stream().map(DataFile::whole).toList(), sink);
                }
                sink.finish();
            }
        }
        for (Target target : targets) {
            if (target.commit != null) {
                target.commit.publish(target.files, List.copyOf(rejected));
                rejected.clear();
            }
        }
        return targets.stream().map(Outputs::report).toList();
    }

    private static RunReport.Output report(Target target) {
        List<WrittenFile> published = target.commit == null ? List.of() : target.files;
        return new RunReport.Output(
                target.destination,
                target.files.stream().mapToLong(WrittenFile::rows).sum(),
                published.size(),
                published.stream().mapToLong(WrittenFile::bytes).sum(),
                published.stream().map(WrittenFile::folder).distinct().toList());
    }

    @Override
    public void close() throws IOException {
        List<IOException> failures = new ArrayList<>();
        for (Target target : targets) {
            try {
                if (target.commit != null) {
                    target.commit.close();
                }
            } catch (IOException failure) {
                failures.add(failure);
            }
        }
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
    }
}
