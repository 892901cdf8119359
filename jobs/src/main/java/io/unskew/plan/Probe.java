package io.unskew.plan;

import io.unskew.data.Workspace;
import io.unskew.expr.Expr;
import io.unskew.shuffle.Sample;
import io.unskew.table.DataFile;
import io.unskew.table.TableScan;
import java.util.List;

/** All that the planner learns of the data. I/O failures are unchecked. */
public interface Probe {
    List<DataFile> list(TableScan scan);

    /** Estimates how many rows and bytes come out of a pipeline. */
    Sample size(Pipeline pipeline);

    /** Evaluates keys on about this fraction of a pipeline's rows, taken from places enough for so many reducers. */
    Sample keys(Pipeline pipeline, List<Expr> keys, double fraction, int reducers);

    /** For the planner's own sorting and hashing of samples. */
    Workspace workspace();

    void note(String note);
}
