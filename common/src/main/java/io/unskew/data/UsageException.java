package io.unskew.data;

/** A command that is wrong as typed, whatever the data holds. */
public final class UsageException extends UnskewException {
    public UsageException(String message) {
        super(message);
    }
}
