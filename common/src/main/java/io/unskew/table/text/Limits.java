package io.unskew.table.text;

import io.unskew.data.UnskewException;

/** The largest rows that text files may have. They bound a reader's memory, whatever a file holds. */
public final class Limits {
    public static final int LINE_BYTES = 32 << 20;
    public static final int FIELDS = 20_000;

    private Limits() {}

    public static UnskewException lineTooLong(String place) {
        return new UnskewException(
                "%s: a line is longer than the limit of %d MiB. Check that the file is text, with line ends"
                        .formatted(place, LINE_BYTES >> 20));
    }

    public static UnskewException tooManyFields(String place) {
        return new UnskewException(
                "%s: a row has more than the limit of %d columns. Check the delimiter and the line ends"
                        .formatted(place, FIELDS));
    }
}
