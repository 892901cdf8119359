package io.unskew.table;

import io.unskew.data.Sink;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the rows of a query go. */
public sealed interface Destination {
    enum Mode {
        CREATE,
        OVERWRITE,
        APPEND
    }

    /**
     * A table's folder. The rows have the table's data columns, then its partition columns that are not fixed.
     *
     * @param fixed the values of the leading partition columns, unescaped
     * @param definition the text of {@code _table.sql}, or null to write none
     */
    record Folder(
            Table table,
            Mode mode,
            List<String> fixed,
            @Nullable String definition) implements Destination, Serializable {}

    /** A sink in the client, such as standard output. It gets the rows in order, once every job has succeeded. */
    record Client(Sink sink) implements Destination {}
}
