package io.unskew.cli;

import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What a user is told when a command throws: the cause in a line or two, and the exit status. */
record Failure(String message, int status) {
    /** Causes may form a ring. */
    private static final int MAX_CAUSES = 20;

    static Failure of(Throwable thrown) {
        List<Throwable> causes = Stream.iterate(thrown, Objects::nonNull, Failure::causeOf)
                .limit(MAX_CAUSES)
                .toList();
        for (Throwable cause : causes) {
            if (cause instanceof UnskewException known) {
                return new Failure(
                        String.valueOf(known.getMessage()),
                        known instanceof UsageException ? Unskew.WRONG_USAGE : Unskew.FAILED);
            }
        }
        return new Failure(describe(causes.getLast()), Unskew.FAILED);
    }

    @SuppressWarnings("NullAway") // The stream above ends at the first null.
    private static Throwable causeOf(Throwable thrown) {
        return thrown.getCause();
    }

    private static String describe(Throwable cause) {
        // Hadoop's remote errors carry the server's stack trace in their message.
        String text = Objects.requireNonNullElse(cause.getMessage(), "")
                .lines()
                .findFirst()
                .orElse(cause.getClass().getSimpleName());
        return switch (cause) {
            case OutOfMemoryError _ -> "out of memory (" + text + "). Give Java more, as with UNSKEW_OPTS=-Xmx4g.";
            case NoSuchFileException _ -> text + ": no such file or folder";
            case AccessDeniedException _ -> text + ": permission denied";
            case UnknownHostException _ -> "unknown host " + text;
            case FileNotFoundException _ -> text;
            case IOException _ -> text + " (--verbose shows more)";
            default -> cause.getClass().getSimpleName() + ": " + text + " (--verbose shows where)";
        };
    }
}
