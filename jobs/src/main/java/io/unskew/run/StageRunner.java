package io.unskew.run;

import io.unskew.job.Cluster;
import io.unskew.job.JobResult;
import io.unskew.job.JobSpec;
import io.unskew.job.Split;
import io.unskew.plan.Dataset;
import io.unskew.plan.Planner;
import io.unskew.stage.Manifest;
import io.unskew.stage.MapWork;
import io.unskew.stage.Source;
import io.unskew.stage.Stage;
import io.unskew.stage.StageMapper;
import io.unskew.stage.StageReducer;
import io.unskew.table.DataFile;
import io.unskew.table.FileSlice;
import io.unskew.table.Splits;
import io.unskew.table.WrittenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;

/** Cuts a stage's inputs into splits, and runs it as a MapReduce job. */
final class StageRunner {
    private static final String SPLIT_SIZE = "mapreduce.input.fileinputformat.split.maxsize";
    /** A second mapper costs more than it saves below this. */
    private static final long SMALLEST_SPLIT = 4 << 20;
    /** However much a join multiplies its rows. */
    private static final long SMALLEST_JOINED_SPLIT = 4 << 10;
    /** Each mapper allocates a sort buffer of its output's size, and fresh memory costs more than a further task. */
    private static final long LARGEST_MAP_OUTPUT = 48 << 20;

    private final Cluster cluster;

    /** Each task's manifest, in the order of the splits and of the reducers. */
    record Result(List<Manifest> mappers, List<Manifest> reducers, long shuffledBytes) {
        Stream<Manifest> manifests() {
            return Stream.concat(mappers.stream(), reducers.stream());
        }

        List<WrittenFile> files(int output) {
            return manifests()
                    .flatMap(manifest -> manifest.files().stream())
                    .filter(file -> file.output() == output)
                    .map(Manifest.File::file)
                    .toList();
        }
    }

    StageRunner(Cluster cluster) {
        this.cluster = cluster;
    }

    /** @param data by input of the stage */
    Result run(String name, Stage stage, List<Dataset> data, double shuffleBytes, double joinedBytes)
            throws IOException {
        long inputBytes = data.stream().mapToLong(Dataset::fileBytes).sum();
        long splitBytes = splitBytes(inputBytes, shuffleBytes, joinedBytes);
        List<Split> splits = new ArrayList<>();
        for (int input = 0; input < data.size(); input++) {
            List<List<FileSlice>> planned = Splits.plan(data.get(input).files(), splitBytes);
            // Constants have no files, and a job needs a mapper even when there is nothing to read.
            boolean needsEmpty =
                    planned.isEmpty() && (splits.isEmpty() || data.get(input).source() instanceof Source.Rows);
            for (List<FileSlice> slices : needsEmpty ? List.of(List.<FileSlice>of()) : planned) {
                splits.add(new Split(input, slices));
            }
        }
        long largest = splits.stream()
                .mapToLong(split ->
                        split.slices().stream().mapToLong(FileSlice::length).sum())
                .max()
                .orElse(0);
        long mapOutputBytes = (long) (shuffleBytes * largest / Math.max(1, inputBytes));
        List<Path> cached = stage.broadcasts().stream().map(DataFile::path).toList();
        JobResult<Manifest> result = cluster.run(
                new JobSpec(
                        name,
                        stage,
                        splits,
                        StageMapper.class,
                        stage.reducers(),
                        StageReducer::configure,
                        mapOutputBytes,
                        cached,
                        touched(stage, data)),
                Manifest.class);
        return new Result(result.mappers(), result.reducers(), result.shuffledBytes());
    }

    /** Runs a small map-only stage with no job, as Hive prepares a map join. */
    Result runInClient(Stage stage, List<Dataset> data) throws IOException {
        List<Manifest> manifests = new ArrayList<>();
        for (int input = 0; input < data.size(); input++) {
            MapWork work = new MapWork(
                    stage,
                    new ClientHost(
                            cluster.conf(),
                            cluster.taskMemory(),
                            "client-" + Long.toHexString(stage.seed()) + "-" + input),
                    input,
                    (key, _) -> {
                        throw new IllegalStateException("the client cannot shuffle: " + key);
                    });
            manifests.add(work.run(
                    input, data.get(input).files().stream().map(DataFile::whole).toList()));
        }
        return new Result(manifests, List.of(), 0);
    }

    /**
     * A mapper reads or joins a fair amount, whichever is more. Embedded, the splits also fill all slots in each round,
     * and a mapper's output fits its sort buffer.
     */
    private long splitBytes(long inputBytes, double shuffleBytes, double joinedBytes) {
        double work = Math.max(1, Math.max((double) inputBytes, joinedBytes));
        double tasks = work / Planner.SPLIT_BYTES;
        if (cluster.embedded()) {
            tasks = Math.max(tasks, shuffleBytes / Math.min(LARGEST_MAP_OUTPUT, cluster.taskMemory() / 2.0));
            tasks = Math.min(work / SMALLEST_SPLIT, cluster.slots() * Math.ceil(tasks / cluster.slots()));
        }
        long size = Math.max(SMALLEST_JOINED_SPLIT, (long) (inputBytes / tasks) + 1);
        return Math.max(1, cluster.conf().getLong(SPLIT_SIZE, size));
    }

    /** One path for each file system. */
    private static List<Path> touched(Stage stage, List<Dataset> data) {
        Stream<Path> read = data.stream().flatMap(each -> each.files().stream()).map(DataFile::path);
        Map<String, Path> bySystem = new LinkedHashMap<>();
        Stream.concat(read, stage.outputs().stream().map(Stage.Output::staging))
                .forEach(path -> bySystem.putIfAbsent(
                        path.toUri().getScheme() + "://" + path.toUri().getAuthority(), path));
        return List.copyOf(bySystem.values());
    }
}
