package io.unskew.catalog;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import io.unskew.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** {@code SKEWED BY} clauses. */
public final class Skews {
    private Skews() {}

    /** Returns the clause with its columns as the table spells them, and its values as their folders will. */
    public static Table.Skew checked(Table.Skew skew, Schema columns) {
        List<Field> fields = new ArrayList<>();
        for (String name : skew.columns()) {
            int index = columns.indexOf(name);
            if (index < 0) {
                throw new UnskewException("skewed column " + name + " is not a data column of the table. "
                        + Namespace.didYouMean(name, columns.names())
                                .orElse("It has " + String.join(", ", columns.names()) + "."));
            }
            fields.add(columns.field(index));
        }
        List<List<String>> values = skew.values().stream()
                .map(tuple -> IntStream.range(0, fields.size())
                        .mapToObj(index -> spelled(fields.get(index), tuple.get(index)))
                        .toList())
                .distinct()
                .toList();
        return new Table.Skew(new Schema(fields).names(), values, skew.directories());
    }

    private static String spelled(Field column, String text) {
        Object value = ValueText.parse(column.type(), text);
        if (value == null) {
            throw new UnskewException("skewed value '%s' does not fit column %s".formatted(text, column));
        }
        return ValueText.print(column.type(), value);
    }
}
