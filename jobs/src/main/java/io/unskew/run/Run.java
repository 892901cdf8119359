package io.unskew.run;

import io.unskew.data.KeyEncoder;
import io.unskew.data.Schema;
import io.unskew.job.Cluster;
import io.unskew.plan.Dataset;
import io.unskew.plan.JobPlan;
import io.unskew.plan.Optimizer;
import io.unskew.plan.Plan;
import io.unskew.plan.PlannedJob;
import io.unskew.plan.Planner;
import io.unskew.stage.Broadcasts;
import io.unskew.stage.Manifest;
import io.unskew.stage.Stage;
import io.unskew.table.BadRows;
import io.unskew.table.DataFile;
import io.unskew.table.WrittenFile;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One pass of planning and running: sample, plan a job, submit it, and again until all writes are done. */
final class Run {
    /** The client prepares a broadcast of up to this many bytes of files sooner than a job could start. */
    private static final long PREPARED_IN_THE_CLIENT = 16 << 20;

    private final Cluster cluster;
    private final RunOptions options;
    private final Scratch scratch;
    private final DataProbe probe;
    private final StageRunner stages;
    private final List<RunReport.Job> jobs = new ArrayList<>();
    private final List<RunReport.Phase> phases = new ArrayList<>();
    private final List<Manifest> tableReaders = new ArrayList<>();
    private final List<JobPlan> preparations = new ArrayList<>();
    private long seed;
    private long phaseStart = System.nanoTime();

    Run(Cluster cluster, RunOptions options, Scratch scratch, long seed) {
        this.cluster = cluster;
        this.options = options;
        this.scratch = scratch;
        this.seed = seed;
        probe = new DataProbe(cluster, options, scratch);
        stages = new StageRunner(cluster);
    }

    RunReport execute(List<Plan.Write> writes, Outputs outputs) throws IOException {
        Planner planner = planner(writes);
        endPhase("list files");
        while (!planner.isDone()) {
            PlannedJob job = planner.next(jobs.size() + 1);
            Stage stage = stage(job, outputs::output, outputs.rejects());
            StageRunner.Result result;
            if (suitsTheClient(job)) {
                result = prepare(job, stage);
            } else {
                endPhase("sample and plan job " + (jobs.size() + 1));
                result = stages.run(job.plan().name(), stage, datasets(job), job.shuffleBytes(), job.joinedBytes());
                Broadcasts.release(stage.broadcasts());
                jobs.add(report(job, result));
                endPhase("job " + jobs.size());
            }
            account(job, result, outputs);
            planner.completed(output -> scratch.dataset(stage.outputs().get(output), result.files(output)));
        }
        long badRows = checkBadRows(true);
        if (options.tuning().reducers() == 0 && options.mergeBelow() > 0) {
            outputs.mergeSmallFiles(options.targetSize(), options.mergeBelow());
            endPhase("merge small files");
        }
        List<RunReport.Output> published = outputs.publish();
        endPhase("commit");
        return new RunReport(jobs, published, phases, badRows);
    }

    List<JobPlan> explain(List<Plan.Write> writes) throws IOException {
        Planner planner = planner(writes);
        Stage.Output nowhere = scratch.newOutput("nothing", Schema.EMPTY);
        List<JobPlan> plans = new ArrayList<>();
        while (!planner.isDone()) {
            PlannedJob job = planner.next(plans.size() + 1);
            Stage stage = stage(job, _ -> nowhere, null);
            if (suitsTheClient(job)) {
                StageRunner.Result result = prepare(job, stage);
                planner.completed(output -> scratch.dataset(stage.outputs().get(output), result.files(output)));
            } else {
                plans.add(explained(job));
                planner.completed(output -> scratch.imagined(stage.outputs().get(output), planner.estimate(output)));
            }
        }
        return plans;
    }

    private Planner planner(List<Plan.Write> writes) {
        List<Plan.Write> optimized = Optimizer.optimize(
                writes,
                scan -> probe.list(scan).stream().mapToLong(DataFile::length).sum(),
                probe::note);
        return new Planner(optimized, options.tuning(), DataProbe.resources(cluster), probe);
    }

    private Stage stage(PlannedJob job, IntFunction<Stage.Output> ofWrite, @Nullable Path rejects) throws IOException {
        List<Stage.Output> outputs = new ArrayList<>();
        for (PlannedJob.Output output : job.outputs()) {
            outputs.add(
                    output.write().isPresent()
                            ? ofWrite.apply(output.write().getAsInt())
                            : scratch.newOutput(output.name(), output.schema()));
        }
        List<Stage.Input> inputs = job.inputs().stream()
                .map(input -> new Stage.Input(input.data().source(), input.flow()))
                .toList();
        return new Stage(
                KeyEncoder.mix(++seed), inputs, job.lanes(), outputs, options.badRows(), options.maxBadRows(), rejects);
    }

    private StageRunner.Result prepare(PlannedJob job, Stage stage) throws IOException {
        preparations.add(explained(job));
        return stages.runInClient(stage, datasets(job));
    }

    /** Each preparation is shown with the first job that uses it. */
    private JobPlan explained(PlannedJob job) {
        JobPlan plan = job.plan();
        for (JobPlan preparation : List.copyOf(preparations)) {
            if (plan.inputs().stream().anyMatch(input -> preparation.outputs().contains(input.name()))) {
                plan = plan.including(preparation);
                preparations.remove(preparation);
            }
        }
        return plan;
    }

    private static List<Dataset> datasets(PlannedJob job) {
        return job.inputs().stream().map(PlannedJob.Input::data).toList();
    }

    private static boolean suitsTheClient(PlannedJob job) {
        boolean joins = job.inputs().stream()
                .flatMap(input -> input.flow().steps())
                .anyMatch(step -> step.broadcasts().stream().anyMatch(file -> file.length() == 0));
        return job.prepares()
                && !joins
                && datasets(job).stream().noneMatch(Dataset::imagined)
                && datasets(job).stream().mapToLong(Dataset::fileBytes).sum() <= PREPARED_IN_THE_CLIENT;
    }

    private void account(PlannedJob job, StageRunner.Result result, Outputs outputs) {
        for (int output = 0; output < job.outputs().size(); output++) {
            List<WrittenFile> files = result.files(output);
            job.outputs().get(output).write().ifPresent(write -> outputs.written(write, files));
        }
        for (Manifest mapper : result.mappers()) {
            outputs.rejected(mapper.rejected());
            if (job.inputs().get(mapper.input()).data().size() == null) {
                tableReaders.add(mapper);
            }
        }
        checkBadRows(false);
    }

    /** The share of bad rows is known only when every table has been read. */
    private long checkBadRows(boolean atTheEnd) {
        long bad = tableReaders.stream().mapToLong(Manifest::badRows).sum();
        long read = tableReaders.stream().mapToLong(Manifest::rows).sum()
                + (options.badRows() == BadRows.Policy.SKIP ? bad : 0);
        String first = tableReaders.stream()
                .map(Manifest::firstProblem)
                .filter(problem -> !problem.isEmpty())
                .findFirst()
                .orElse("");
        if (bad > options.maxBadRows()
                || (atTheEnd && options.maxBadShare() < 1 && bad > options.maxBadShare() * read)) {
            throw Manifest.tooManyBadRows(bad, first);
        }
        if (atTheEnd && bad > 0) {
            probe.note("the first bad row was " + first);
        }
        return bad;
    }

    private RunReport.Job report(PlannedJob job, StageRunner.Result result) {
        return new RunReport.Job(
                explained(job),
                result.mappers().size(),
                result.mappers().stream().mapToLong(Manifest::rows).sum(),
                result.reducers().stream().map(Manifest::rows).toList(),
                result.reducers().stream().map(Manifest::millis).toList(),
                result.shuffledBytes(),
                result.reducers().stream().mapToLong(Manifest::blocks).sum(),
                result.manifests().mapToLong(Manifest::spilledBytes).sum());
    }

    private void endPhase(String name) {
        long now = System.nanoTime();
        phases.add(new RunReport.Phase(name, Duration.ofNanos(now - phaseStart)));
        phaseStart = now;
    }
}
