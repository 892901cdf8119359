package io.unskew.profile;

import io.unskew.data.Batch;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import io.unskew.data.Values;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.expr.Projection;
import io.unskew.plan.Plan;
import io.unskew.shuffle.KeySample;
import io.unskew.sql.Clauses;
import io.unskew.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A table's rows and a key to look at them by.
 *
 * @param rows a scan of all columns, perhaps filtered
 */
public record Keyed(String alias, Table table, Plan rows, List<Expr> key) {
    /** A longer value would make the clause unreadable. */
    private static final int LONGEST_LISTED = 256;

    /** @param rows the source as {@link Clauses#from} binds it */
    public static Keyed of(Clauses.Source source, Plan rows, List<Expr> key) {
        requireScan(rows instanceof Plan.Filter filter ? filter.input() : rows);
        if (key.stream().anyMatch(column -> column.type().kind() == Type.Kind.NESTED)) {
            throw new UnskewException("an array, map or struct cannot be a key");
        }
        return new Keyed(source.alias(), source.table(), rows, key);
    }

    static void requireScan(Plan plan) {
        if (!(plan instanceof Plan.Scan)) {
            throw new UnskewException(
                    "profile takes no subquery. Write the rows to a folder with unskew copy, and profile that.");
        }
    }

    private List<String> columns() {
        List<String> names = new ArrayList<>();
        for (Expr part : key) {
            if (!(part instanceof Expr.ColumnRef column)
                    || column.index() >= table.columns().size()) {
                return List.of();
            }
            names.add(table.columns().field(column.index()).name());
        }
        return Set.copyOf(names).size() == names.size() ? names : List.of();
    }

    Keyed by(List<Expr> other) {
        return new Keyed(alias, table, rows, other);
    }

    Keyed where(Expr condition) {
        return new Keyed(alias, table, new Plan.Filter(rows, condition), key);
    }

    List<Type> types() {
        return Projection.types(key);
    }

    /** The key as the leading columns of other rows. */
    List<Expr> leading() {
        return IntStream.range(0, key.size())
                .<Expr>mapToObj(
                        index -> new Expr.ColumnRef(index, key.get(index).type()))
                .toList();
    }

    /** @param value one row that starts with the key */
    String sql(Batch value) {
        return KeySample.sql(types(), value, 0);
    }

    /** @param value one row that starts with the key */
    TableKeys.Key named(Batch value, Estimate count) {
        List<String> printed = new ArrayList<>();
        for (int index = 0; index < key.size(); index++) {
            Type type = key.get(index).type();
            Object part = Values.get(type, value.column(index), 0);
            if (part != null && type.kind() != Type.Kind.BINARY) {
                printed.add(ValueText.print(type, part));
            }
        }
        boolean listable = printed.size() == key.size()
                && printed.stream().allMatch(text -> text.length() <= LONGEST_LISTED)
                && isSpelledExactly(value);
        return new TableKeys.Key(sql(value), listable ? printed : List.of(), count);
    }

    /** Bytes that are not UTF-8 have no literal. */
    boolean isSpelledExactly(Batch value) {
        return sql(value).indexOf('\uFFFD') < 0;
    }

    TableKeys profile(
            TableKeys.Basis basis, List<TableKeys.Key> hottest, Function<KeyKind, Estimate> rowsOf, Estimate distinct) {
        return new TableKeys(
                alias,
                key.stream().map(part -> Exprs.sql(part, table.schema())).toList(),
                types().stream().map(Type::sql).toList(),
                columns(),
                basis,
                hottest,
                rowsOf.apply(KeyKind.NULL),
                rowsOf.apply(KeyKind.EMPTY),
                rowsOf.apply(KeyKind.NON_NUMERIC),
                distinct);
    }
}
