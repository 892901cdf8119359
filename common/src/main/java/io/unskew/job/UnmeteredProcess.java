package io.unskew.job;

import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;

/** Replaces the process tree that each task would read from /proc for its counters. Embedded tasks have no process. */
public final class UnmeteredProcess extends ResourceCalculatorProcessTree {
    public UnmeteredProcess(String root) {
        super(root);
    }

    @Override
    public void updateProcessTree() {}

    @Override
    public String getProcessTreeDump() {
        return "";
    }

    @Override
    public boolean checkPidPgrpidForMatch() {
        return true;
    }
}
