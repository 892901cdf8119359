package io.unskew.cli;

import java.util.List;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.apache.log4j.PatternLayout;

/** The process: the only place that touches the log's settings or exits. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        configureLog(List.of(args).contains(Flags.VERBOSE.toString()));
        System.exit(new Unskew().run(args));
    }

    /** Hadoop logs some fifty lines for each job. Whatever matters of them reaches the user as an error or a note. */
    private static void configureLog(boolean verbose) {
        if (!verbose) {
            LogManager.getLoggerRepository().setThreshold(Level.OFF);
        } else if (!LogManager.getRootLogger().getAllAppenders().hasMoreElements()) {
            LogManager.getRootLogger().setLevel(Level.INFO);
            LogManager.getRootLogger()
                    .addAppender(new ConsoleAppender(
                            new PatternLayout("%d{HH:mm:ss.SSS} %p %c{1}: %m%n"), ConsoleAppender.SYSTEM_ERR));
        }
    }
}
