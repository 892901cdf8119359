package io.unskew.cli;

import io.unskew.job.Progress;
import io.unskew.report.Printable;
import io.unskew.report.Units;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Standard error: notes, the summary, errors and progress. A terminal gets a bar that redraws in place, and a log gets
 * a line now and then. A short run shows no progress at all.
 */
final class StatusLine implements Progress {
    private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();
    private static final long FIRST_BAR_NANOS = Duration.ofMillis(700).toNanos();
    private static final long LINE_NANOS = Duration.ofSeconds(5).toNanos();
    private static final long IDLE_LINE_NANOS = Duration.ofMinutes(1).toNanos();
    private static final double LINE_STEP = 0.1;
    private static final int BAR_WIDTH = 24;
    private static final int PHASE_LENGTH = 30;
    private static final int LINE_LENGTH = 2000;
    private static final String ERASE_LINE = "\r\033[K";

    private final PrintStream err;
    private final boolean terminal;
    private final boolean quiet;
    private final LongSupplier clock;
    private final long started;
    private final Set<String> noted = new HashSet<>();
    private String phase = "";
    private long lastShown;
    private double lastFraction;
    private boolean barVisible;

    StatusLine(PrintStream err, boolean terminal, boolean quiet, LongSupplier nanoClock) {
        this.err = err;
        this.terminal = terminal;
        this.quiet = quiet;
        clock = nanoClock;
        started = nanoClock.getAsLong();
        lastShown = started;
    }

    /** Shows each text once, because a script is bound twice and a table may be listed for several jobs. */
    @Override
    public synchronized void note(String text) {
        if (noted.add(text)) {
            print("note: " + text);
        }
    }

    @Override
    public synchronized void phase(String name) {
        phase = name;
        lastFraction = -1;
        advance(0);
    }

    @Override
    public synchronized void advance(double fraction) {
        long now = clock.getAsLong();
        if (quiet || !isDue(now, fraction)) {
            return;
        }
        lastShown = now;
        lastFraction = fraction;
        double done = Math.clamp(fraction, 0, 1);
        String figures = (int) (100 * done) + "%, " + Units.time(Duration.ofNanos(now - started));
        if (terminal) {
            int filled = (int) (done * BAR_WIDTH);
            err.print(ERASE_LINE + "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "] "
                    + Printable.shortened(phase, PHASE_LENGTH) + " " + figures);
            err.flush();
            barVisible = true;
        } else {
            print(phase + ": " + figures);
        }
    }

    synchronized void summary(String line) {
        if (!quiet) {
            print(line);
        }
    }

    synchronized void error(String message) {
        ("unskew: " + message).lines().forEach(this::print);
    }

    synchronized void trace(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        err.print(Printable.lines(trace.toString()));
    }

    /** Takes the bar away, so that other text can have its line. */
    synchronized void clear() {
        if (barVisible) {
            err.print(ERASE_LINE);
            err.flush();
            barVisible = false;
        }
    }

    private boolean isDue(long now, double fraction) {
        long waited = now - lastShown;
        return terminal
                ? now - started >= FIRST_BAR_NANOS && waited >= REDRAW_NANOS
                : waited >= (fraction - lastFraction >= LINE_STEP ? LINE_NANOS : IDLE_LINE_NANOS);
    }

    private void print(String line) {
        clear();
        err.println(Printable.shortened(line, LINE_LENGTH));
    }
}
