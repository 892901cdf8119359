package io.unskew.sql;

import io.unskew.table.Table;
import org.jspecify.annotations.Nullable;

/** What the binder needs to know of the world. */
public interface Environment {
    /** Takes {@code table} or {@code database.table}, and throws if there is none. */
    Table table(String name);

    /**
     * Returns the greatest value that has data, boxed as in {@link Values}.
     *
     * @param partitionColumn a position among the partition columns
     */
    @Nullable
    Object latest(Table table, int partitionColumn);
}
