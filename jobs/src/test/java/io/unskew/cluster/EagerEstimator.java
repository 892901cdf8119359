package io.unskew.cluster;

import java.io.File;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.api.records.TaskId;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.speculate.LegacyTaskRuntimeEstimator;

/** Calls the second reducer a straggler, so that Hadoop speculates whatever the machine's speed. */
public final class EagerEstimator extends LegacyTaskRuntimeEstimator {
    private File held = new File("");

    @Override
    public void contextualize(Configuration conf, AppContext context) {
        super.contextualize(conf, context);
        held = new File(conf.get("test.gate") + ".held");
    }

    @Override
    public long thresholdRuntime(TaskId task) {
        return task.getId() == 1 && held.exists() ? 0 : Long.MAX_VALUE;
    }

    @Override
    public long estimatedRuntime(TaskAttemptId attempt) {
        return Integer.MAX_VALUE;
    }

    @Override
    public long estimatedNewAttemptRuntime(TaskId task) {
        return 1;
    }
}
