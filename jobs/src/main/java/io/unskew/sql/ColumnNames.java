package io.unskew.sql;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hands out the names of a query's columns, each once. */
final class ColumnNames {
    private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    static String unnamed(int position) {
        return "_c" + position;
    }

    static List<String> positional(int count) {
        return IntStream.range(0, count).mapToObj(ColumnNames::unnamed).toList();
    }

    /** A repeated name gets its table's alias in front or, failing that, its position behind. */
    String take(@Nullable String qualifier, String name) {
        if (taken.add(name)) {
            return name;
        }
        String other = qualifier == null ? name : qualifier + "_" + name;
        for (int suffix = taken.size(); !taken.add(other); suffix++) {
            other = name + "_" + suffix;
        }
        return other;
    }
}
