package io.unskew.job;

/** Where a run says what it is doing. Calls may come from any thread. */
public interface Progress {
    Progress SILENT = new Progress() {
        @Override
        public void note(String text) {}

        @Override
        public void phase(String name) {}

        @Override
        public void advance(double fraction) {}
    };

    /** A line that the user should see. */
    void note(String text);

    void phase(String name);

    /** How much of the current phase is done, from 0 to 1. */
    void advance(double fraction);
}
