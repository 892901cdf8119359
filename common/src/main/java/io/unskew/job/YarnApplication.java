package io.unskew.job;

import io.unskew.data.UnskewException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * A submitted job, followed through the resource manager alone. {@code Job.isComplete} would also need the history
 * server, and stalls while an application master restarts.
 *
 * @param staged where Hadoop keeps the job's jar and splits
 */
record YarnApplication(YarnClient client, Configuration conf, ApplicationId id, Path staged) {
    private static final String RECORD = "application";
    private static final long POLL_MILLIS = 250;
    private static final Set<YarnApplicationState> ENDED =
            Set.of(YarnApplicationState.FINISHED, YarnApplicationState.FAILED, YarnApplicationState.KILLED);
    private static final Pattern FAILED_TASK = Pattern.compile("Task failed (task_\\w+)");

    static YarnApplication of(YarnClient client, Job job) {
        Configuration conf = job.getConfiguration();
        return new YarnApplication(
                client,
                conf,
                TypeConverter.toYarn(job.getJobID()).getAppId(),
                new Path(conf.get(MRJobConfig.MAPREDUCE_JOB_DIR)));
    }

    static Optional<YarnApplication> recorded(YarnClient client, Configuration conf, Path folder) throws IOException {
        Path file = new Path(folder, RECORD);
        if (!file.getFileSystem(conf).exists(file)) {
            return Optional.empty();
        }
        String[] parts = Wire.read(conf, file, String[].class);
        return Optional.of(new YarnApplication(client, conf, ApplicationId.fromString(parts[0]), new Path(parts[1])));
    }

    /** A job outlives a client that is killed outright. This lets the next run find it. */
    void record(Path folder) throws IOException {
        Path draft = new Path(folder, RECORD + ".new");
        Wire.write(conf, draft, new String[] {id.toString(), staged.toString()});
        folder.getFileSystem(conf).rename(draft, new Path(folder, RECORD));
    }

    void await(Job job, FileExchange exchange, Progress progress) throws IOException, InterruptedException {
        SequencedMap<Path, TaskFailure> failures = new LinkedHashMap<>();
        long pause = conf.getLong(Job.COMPLETION_POLL_INTERVAL_KEY, POLL_MILLIS);
        boolean chosen = Settings.isChosen(conf, Job.COMPLETION_POLL_INTERVAL_KEY);
        for (long polls = 0; ; polls++) {
            ApplicationReport report = report();
            boolean ended = ENDED.contains(report.getYarnApplicationState());
            if (ended && report.getFinalApplicationStatus() == FinalApplicationStatus.SUCCEEDED) {
                return;
            }
            exchange.collectFailures(failures);
            for (TaskFailure failure : failures.values()) {
                if (failure.kind() != TaskFailure.Kind.TRANSIENT) {
                    throw failure.toException();
                }
            }
            if (ended) {
                throw explain(job, report, failures);
            }
            progress.advance(report.getProgress());
            // A long job is asked less often.
            Thread.sleep(chosen ? pause : Math.min(3000, POLL_MILLIS + polls * 2));
        }
    }

    private ApplicationReport report() throws IOException {
        try {
            return client.getApplicationReport(id);
        } catch (YarnException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private UnskewException explain(Job job, ApplicationReport report, SequencedMap<Path, TaskFailure> failures)
            throws InterruptedException {
        if (report.getFinalApplicationStatus() == FinalApplicationStatus.KILLED) {
            return new UnskewException("%s was killed. %s".formatted(id, firstLine(report.getDiagnostics())));
        }
        String diagnostics = report.getDiagnostics();
        Matcher failedTask = FAILED_TASK.matcher(diagnostics);
        if (failedTask.find()) {
            TaskID task = TaskID.forName(failedTask.group(1));
            String attempts = new TaskAttemptID(task, 0).toString().replaceFirst("0$", "");
            for (var failure : failures.reversed().entrySet()) {
                if (failure.getKey().getName().startsWith(attempts)) {
                    return failure.getValue().toException();
                }
            }
            diagnostics = attemptDiagnostics(job, new TaskAttemptID(task, 0)).orElse(diagnostics);
        }
        String message = TaskJdk.explain(conf, diagnostics)
                .orElse("%s failed: %s. See yarn logs -applicationId %s"
                        .formatted(report.getName(), firstLine(diagnostics), id));
        return new UnskewException(message, new IOException(diagnostics));
    }

    /** Why a task died without a word, as by a timeout. Only the history server knows, and it may not be there. */
    private static Optional<String> attemptDiagnostics(Job job, TaskAttemptID attempt) throws InterruptedException {
        FutureTask<String[]> asked = new FutureTask<>(() -> job.getTaskDiagnostics(attempt));
        Thread.ofPlatform().daemon().start(asked);
        try {
            return Optional.of(String.join("\n", asked.get(15, TimeUnit.SECONDS)))
                    .filter(text -> !text.isBlank());
        } catch (ExecutionException | TimeoutException _) {
            asked.cancel(true);
            return Optional.empty();
        }
    }

    private static String firstLine(String text) {
        return text.strip().lines().findFirst().orElse("no cause given");
    }

    /** Kills the job unless it has ended, and removes the staged files that a killed or failed master leaves. */
    void stop() throws IOException {
        try {
            if (client.getApplicationReport(id).getYarnApplicationState() == YarnApplicationState.FINISHED) {
                return;
            }
            client.killApplication(id, "Stopped by Unskew");
        } catch (ApplicationNotFoundException _) {
            // It ended so long ago that the resource manager has forgotten it.
        } catch (YarnException e) {
            throw new IOException("cannot kill " + id + ": " + e.getMessage(), e);
        }
        staged.getFileSystem(conf).delete(staged, true);
    }
}
