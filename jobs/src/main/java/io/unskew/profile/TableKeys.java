package io.unskew.profile;

import java.util.List;

/**
 * How a table's rows fall on a key. A key of several columns is null, empty or non-numeric if any of them is.
 *
 * @param key as HiveQL, for each of its columns
 * @param types of its columns
 * @param columns their names, or none unless all are plain data columns, as {@code SKEWED BY} needs
 * @param hottest the keys that repeat most, hottest first
 * @param distinct leaves out null keys, as {@code count(DISTINCT)} does
 */
public record TableKeys(
        String table,
        List<String> key,
        List<String> types,
        List<String> columns,
        Basis basis,
        List<Key> hottest,
        Estimate nulls,
        Estimate empty,
        Estimate nonNumeric,
        Estimate distinct) {
    /** A key that would take half of a reducer's fair share is worth naming to Hive. */
    private static final double HOT = 0.5;

    /**
     * @param rows of the table
     * @param rowsSeen all of them if {@code exact}
     * @param places how many runs of neighbouring rows the sample has; 0 if its rows were drawn one by one
     */
    public record Basis(boolean exact, long rows, long rowsSeen, int places) {}

    /**
     * @param sql users' data, which may hold any character
     * @param values as a {@code SKEWED BY} clause lists them; none for a key that it cannot list
     */
    public record Key(String sql, List<String> values, Estimate rows) {}

    /** Returns those of the hottest keys that would unbalance so many reducers. */
    public List<Key> hotFor(int reducers) {
        return hottest.stream()
                .filter(each -> each.rows().value() > HOT * basis.rows() / reducers)
                .toList();
    }
}
