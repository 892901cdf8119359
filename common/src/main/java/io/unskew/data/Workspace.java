package io.unskew.data;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** What an operator may use of the task that runs it. */
public interface Workspace {
    /** The bytes that each buffering operator may hold. */
    long memory();

    /** Tells Hadoop that work goes on. Every loop that may be long calls it once a batch. */
    void progress();

    /** Returns a fresh seed for random numbers. The n-th call gives the same one when the task is retried. */
    long nextSeed();

    /** Starts a private temporary file. */
    Spill newSpill() throws IOException;

    /** Counts bytes as spilled. */
    void spilled(long bytes);

    /** A temporary file: written once, then read any number of times. */
    interface Spill {
        OutputStream create() throws IOException;

        InputStream open() throws IOException;

        void delete() throws IOException;
    }
}
