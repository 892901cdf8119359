package io.unskew.cli;

import io.unskew.expr.QueryTime;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.util.Tool;
import org.jspecify.annotations.Nullable;

/**
 * Runs commands in this process, as the command line does. {@link #run} takes Hadoop's generic options itself, leaves
 * the configuration that it was given unchanged, and neither throws nor exits.
 */
public final class Unskew extends Configured implements Tool {
    public static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int WRONG_USAGE = 2;

    private final OutputStream out;
    private final PrintStream err;
    private final boolean outIsTerminal;
    private final boolean errIsTerminal;
    private Outcome outcome = Outcome.NOTHING;

    /**
     * What the last command did.
     *
     * @param outputs the qualified paths written, in order
     * @param error the message of its failure, or null
     */
    public record Outcome(
            long rows,
            int files,
            List<String> outputs,
            @Nullable String error) {
        static final Outcome NOTHING = new Outcome(0, 0, List.of(), null);

        Outcome plus(long moreRows, int moreFiles, List<String> moreOutputs) {
            return new Outcome(
                    rows + moreRows,
                    files + moreFiles,
                    Stream.concat(outputs.stream(), moreOutputs.stream()).toList(),
                    error);
        }
    }

    /** Uses the standard streams of the process. */
    public Unskew() {
        // System.out would hide a full disk and a closed pipe.
        this(
                new FileOutputStream(FileDescriptor.out),
                isTerminal(1),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8),
                isTerminal(2));
    }

    /** Sends rows to {@code out} as UTF-8, and progress, the summary and errors to {@code err}. Closes neither. */
    public Unskew(OutputStream out, PrintStream err) {
        this(out, false, err, false);
    }

    Unskew(OutputStream out, boolean outIsTerminal, PrintStream err, boolean errIsTerminal) {
        this.out = out;
        this.outIsTerminal = outIsTerminal;
        this.err = err;
        this.errIsTerminal = errIsTerminal;
    }

    /** Returns the exit status. */
    @Override
    public int run(String[] args) {
        List<String> words = List.of(args);
        StatusLine status =
                new StatusLine(err, errIsTerminal, words.contains(Flags.QUIET.toString()), System::nanoTime);
        outcome = Outcome.NOTHING;
        try {
            execute(CommandLine.parse(words), status);
            return DONE;
        } catch (IOException | RuntimeException | VirtualMachineError | LinkageError thrown) {
            Failure failure = Failure.of(thrown);
            status.error(failure.message());
            if (words.contains(Flags.VERBOSE.toString())) {
                status.trace(thrown);
            }
            outcome = new Outcome(outcome.rows(), outcome.files(), outcome.outputs(), failure.message());
            return failure.status();
        } finally {
            status.clear();
        }
    }

    public Outcome outcome() {
        return outcome;
    }

    private void execute(CommandLine line, StatusLine status) throws IOException {
        Configuration conf = getConf() == null ? new Configuration() : new Configuration(getConf());
        line.applyGenericOptions(conf);
        Session session = new Session(line, conf, new StandardOutput(out, outIsTerminal, status), status);
        try (session) {
            if (line.arguments().has(Flags.HELP)) {
                Help.of(line.command()).forEach(session::println);
            } else {
                QueryTime.current()
                        .in(TableArguments.zone(line.arguments()).orElse(ZoneOffset.UTC))
                        .during(() -> {
                            session.run();
                            return DONE;
                        });
            }
        } finally {
            outcome = session.outcome();
        }
    }

    /** The JDK only tells whether input and output are both a terminal, so Linux is asked about each stream. */
    private static boolean isTerminal(int descriptor) {
        try {
            String device = Files.readSymbolicLink(java.nio.file.Path.of("/proc/self/fd/" + descriptor))
                    .toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException e) {
            return Optional.ofNullable(System.console())
                    .filter(Console::isTerminal)
                    .isPresent();
        }
    }
}
