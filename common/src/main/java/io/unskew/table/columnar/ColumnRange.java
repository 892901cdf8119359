package io.unskew.table.columnar;

import org.jspecify.annotations.Nullable;

/**
 * What statistics promise of one column in a row group or a stripe. The bounds include every value but NaN, and are
 * boxed as in {@link Values}, but for text, which stays bytes because a writer may cut it inside a character.
 */
public record ColumnRange(@Nullable Object min, @Nullable Object max, boolean mayHaveNulls, boolean mayHaveValues) {
    public static final ColumnRange UNKNOWN = unbounded(true);
    public static final ColumnRange ONLY_NULLS = new ColumnRange(null, null, true, false);

    public static ColumnRange unbounded(boolean mayHaveNulls) {
        return new ColumnRange(null, null, mayHaveNulls, true);
    }
}
