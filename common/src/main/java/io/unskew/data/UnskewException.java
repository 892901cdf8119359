package io.unskew.data;

import org.jspecify.annotations.Nullable;

/** A failure that the user can act on. Its message names the place, the value and the way out, and is shown alone. */
public class UnskewException extends RuntimeException {
    public UnskewException(String message) {
        super(message);
    }

    public UnskewException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
