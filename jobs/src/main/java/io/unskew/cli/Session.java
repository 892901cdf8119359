package io.unskew.cli;

import io.unskew.catalog.Catalog;
import io.unskew.data.Schema;
import io.unskew.data.Sink;
import io.unskew.data.Values;
import io.unskew.job.Cluster;
import io.unskew.job.Progress;
import io.unskew.plan.JobPlan;
import io.unskew.plan.Plan;
import io.unskew.report.Explanation;
import io.unskew.report.Summary;
import io.unskew.run.RunOptions;
import io.unskew.run.RunReport;
import io.unskew.run.Runner;
import io.unskew.sql.Clauses;
import io.unskew.sql.Environment;
import io.unskew.table.Destination;
import io.unskew.table.OneFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** One run of one command: its arguments, its streams, and the catalog and cluster, which open when first asked for. */
final class Session implements Closeable {
    private final CommandLine line;
    private final Configuration conf;
    private final StandardOutput out;
    private final StatusLine status;
    private final List<RunReport> runs = new ArrayList<>();

    private Unskew.Outcome outcome = Unskew.Outcome.NOTHING;
    private @Nullable Cluster cluster;
    private @Nullable Catalog catalog;
    private @Nullable RunOptions runOptions;
    private ReportFile.@Nullable Profiled profiled;

    Session(CommandLine line, Configuration conf, StandardOutput out, StatusLine status) {
        this.line = line;
        this.conf = conf;
        this.out = out;
        this.status = status;
    }

    void run() throws IOException {
        Optional<ReportFile> report = arguments().value(Flags.REPORT).map(ReportFile::of);
        arguments().value(Flags.TASK_JDK).ifPresent(jdk -> conf.set(Cluster.TASK_JDK, jdk));
        line.command().run(this);
        if (report.isPresent()) {
            report.get().write(conf(), line.command().name(), runs, profiled);
        }
    }

    Arguments arguments() {
        return line.arguments();
    }

    Configuration conf() throws IOException {
        return cluster().conf();
    }

    Progress progress() {
        return status;
    }

    Cluster cluster() throws IOException {
        if (cluster == null) {
            cluster = Cluster.connect(conf, status);
        }
        return cluster;
    }

    Catalog catalog() throws IOException {
        if (catalog == null) {
            catalog = Catalog.open(
                    conf(),
                    TableArguments.catalogOptions(arguments(), conf()),
                    () -> cluster().newScratch("table"),
                    status::note);
        }
        return catalog;
    }

    RunOptions runOptions() {
        if (runOptions == null) {
            runOptions = RunArguments.parse(line);
        }
        return runOptions;
    }

    Environment environment() throws IOException {
        return catalog();
    }

    Map<String, String> defines() {
        return arguments().pairs(Flags.DEFINE);
    }

    /** Opens the tables that the operands name. */
    List<Clauses.Source> sources() throws IOException {
        return TableArguments.open(arguments(), conf(), catalog().sources());
    }

    Clauses.Source source() throws IOException {
        arguments().requireOneTable(line.command().name());
        return sources().getFirst();
    }

    StandardOutput standardOutput() {
        return out;
    }

    /** Prints rows on standard output, as {@code --format} and the kind of stream ask. */
    Sink printer(Schema columns) {
        return Output.of(arguments()).printer(columns, out);
    }

    void print(Schema columns, List<? extends List<? extends @Nullable Object>> rows) {
        Sink printer = printer(columns);
        if (!rows.isEmpty()) {
            printer.accept(Values.batch(columns.types(), rows));
        }
        printer.finish();
    }

    void println(String text) {
        try {
            out.write((text + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Adds a line to the summary on standard error. */
    void say(String text) {
        if (!out.readerGone()) {
            status.summary(text);
        }
    }

    /** Sends rows where {@code --output} and its companions say. */
    Plan.Write write(Plan rows) throws IOException {
        return Output.of(arguments()).write(rows, this);
    }

    /** Runs the writes, registers their partitions and sums them up; under {@code --explain}, only explains them. */
    void execute(RunOptions options, List<Plan.Write> writes) throws IOException {
        if (arguments().has(Flags.EXPLAIN)) {
            explain(options, writes);
            return;
        }
        RunReport report = new Runner(cluster(), options).run(writes);
        record(report);
        for (RunReport.Output output : report.outputs()) {
            if (output.destination() instanceof Destination.Folder folder) {
                catalog().written(folder, output.folders());
                produced(output.rows(), output.files(), folder.table().location());
            } else if (output.destination() instanceof Destination.Client(OneFile file)) {
                produced(output.rows(), 1, file.path());
            } else {
                outcome = outcome.plus(output.rows(), 0, List.of());
            }
        }
        Summary.lines(report, options.badRows()).forEach(this::say);
    }

    void explain(RunOptions options, List<Plan.Write> writes) throws IOException {
        List<JobPlan> jobs = new Runner(cluster(), options).explain(writes);
        Explanation.lines(jobs).forEach(this::println);
        record(new RunReport(
                jobs.stream()
                        .map(job -> new RunReport.Job(job, 0, 0, List.of(), List.of(), 0, 0, 0))
                        .toList(),
                List.of(),
                List.of(),
                0));
    }

    /** Keeps a run for {@code --report}. */
    void record(RunReport report) {
        runs.add(report);
    }

    void record(ReportFile.Profiled profile) {
        profiled = profile;
    }

    /** Adds to what an embedding program, such as an Oozie action, is told. */
    void produced(long rows, int files, Path output) {
        outcome = outcome.plus(rows, files, List.of(output.toString()));
    }

    Unskew.Outcome outcome() {
        return outcome;
    }

    @Override
    public void close() throws IOException {
        try (Cluster _ = cluster) {
            out.close();
        }
    }
}
