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
     * @param known whether it is a declared table or an input, so that all its files are data, whatever their names
     */
    record Folder(
            Table table,
            Mode mode,
            List<String> fixed,
            @Nullable String definition,
            boolean known) implements Destination, Serializable {
        public Folder(Table table, Mode mode, List<String> fixed, @Nullable String definition) {
            this(table, mode, fixed, definition, false);
        }

        public Folder asKnown() {
            return new Folder(table, mode, fixed, definition, true);
        }

        /** Without the list of partitions, which tasks have no use for. */
        public Folder shipped() {
            return new Folder(table.withRegistered(null), mode, fixed, definition, known);
        }
    }

    /** A sink in the client, such as standard output. It gets the rows in order, once every job has succeeded. */
    record Client(Sink sink) implements Destination {}
}
