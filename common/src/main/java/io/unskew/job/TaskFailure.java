package io.unskew.job;

import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.util.StringUtils;

/** A task's error in a form that travels to the client. */
record TaskFailure(Kind kind, String message, String trace) implements Serializable {
    enum Kind {
        USAGE,
        /** Bad data, which another attempt would meet too. */
        DATA,
        /** Another attempt, on another node, may succeed. */
        TRANSIENT
    }

    static TaskFailure of(Throwable error) {
        Throwable root = error;
        UnskewException explained = null;
        for (Throwable link = error; link != null; link = link.getCause()) {
            root = link;
            if (explained == null && link instanceof UnskewException found) {
                explained = found;
            }
        }
        String trace = StringUtils.stringifyException(error);
        if (explained != null) {
            Kind kind = explained instanceof UsageException
                    ? Kind.USAGE
                    : root instanceof IOException ? Kind.TRANSIENT : Kind.DATA;
            return new TaskFailure(kind, String.valueOf(explained.getMessage()), trace);
        }
        String message = switch (root) {
            case OutOfMemoryError _ ->
                "a task ran out of memory. Raise mapreduce.map.memory.mb and mapreduce.reduce.memory.mb with -D.";
            case IOException _, FSError _ ->
                "a task failed: "
                        + String.valueOf(root.getMessage()).lines().findFirst().orElse("");
            default -> "a task failed: " + root;
        };
        return new TaskFailure(Kind.TRANSIENT, message, trace);
    }

    UnskewException toException() {
        UnskewException exception = kind == Kind.USAGE ? new UsageException(message) : new UnskewException(message);
        exception.addSuppressed(new IOException("in the task: " + trace));
        return exception;
    }
}
