package io.unskew.script;

import io.unskew.data.Schema;
import io.unskew.job.Cluster;
import io.unskew.plan.Plan;
import io.unskew.run.RunOptions;
import java.io.IOException;
import java.util.List;

/** What a script needs of the program that runs it. */
public interface Driver {
    /** The same one for the whole script. SET changes its configuration. */
    Cluster cluster() throws IOException;

    /** The options that a script starts with. */
    RunOptions options();

    /** Returns the write that hands the rows of a SELECT to the user. */
    Plan.Write result(Plan rows) throws IOException;

    /** Takes the rows of SHOW and DESCRIBE. */
    void print(Schema columns, List<List<String>> rows);

    /** Runs the jobs, and registers the partitions that they wrote. */
    void execute(RunOptions options, List<Plan.Write> writes) throws IOException;

    void explain(RunOptions options, List<Plan.Write> writes) throws IOException;

    /** Tells the user something beside the results. */
    void say(String line);
}
