package io.unskew.sql;

import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.expr.Names;
import io.unskew.join.JoinType;
import io.unskew.plan.Plan;
import io.unskew.table.Table;
import io.unskew.table.TableScan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a FROM clause, and the names of their columns. */
final class Scope {
    /**
     * @param qualifier the alias of its table; null for a column that USING has merged
     * @param value over the plan's columns
     * @param merged whether USING has taken its bare name, and its place in {@code *}
     * @param table set for a partition column
     */
    record Column(
            @Nullable String qualifier,
            String name,
            Expr value,
            boolean merged,
            @Nullable Table table) {
        String fullName() {
            return qualifier == null ? name : qualifier + "." + name;
        }

        boolean isOf(String alias) {
            return alias.equalsIgnoreCase(qualifier);
        }
    }

    private static final int MOST_LISTED = 12;

    private final Plan plan;
    private final int width;
    private final List<Column> columns;
    private final List<String> filters;
    private final Map<String, List<Column>> byName = new HashMap<>();

    /** @param filters the aliases of tables that a semi or anti join has consumed */
    private Scope(Plan plan, int width, List<Column> columns, List<String> filters) {
        this.plan = plan;
        this.width = width;
        this.columns = columns;
        this.filters = filters;
        for (Column column : columns) {
            byName.computeIfAbsent(column.name().toLowerCase(Locale.ROOT), _ -> new ArrayList<>())
                    .add(column);
        }
    }

    static Scope of(Plan plan, @Nullable String alias) {
        return of(plan, alias, null);
    }

    static Scope of(Table table, String alias) {
        return of(new Plan.Scan(TableScan.all(table)), alias, table);
    }

    private static Scope of(Plan plan, @Nullable String alias, @Nullable Table table) {
        Schema schema = plan.schema();
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < schema.size(); index++) {
            boolean partition = table != null && index >= table.columns().size();
            columns.add(new Column(
                    alias, schema.field(index).name(), Expr.column(schema, index), false, partition ? table : null));
        }
        return new Scope(plan, schema.size(), columns, List.of());
    }

    /** What a SELECT with no FROM reads. */
    static Scope oneRow() {
        return of(new Plan.Rows(Schema.EMPTY, List.of(List.of())), null);
    }

    Plan plan() {
        return plan;
    }

    int width() {
        return width;
    }

    /** Returns the same names over a plan that starts with the same columns. */
    Scope over(Plan other) {
        return new Scope(other, other.schema().size(), columns, filters);
    }

    Set<String> aliases() {
        Set<String> aliases = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        columns.stream().map(Column::qualifier).filter(Objects::nonNull).forEach(aliases::add);
        return aliases;
    }

    /** Returns what an ON clause sees: every pair of rows. */
    Scope cross(Scope right) {
        Set<String> taken = aliases();
        for (String alias : right.aliases()) {
            if (taken.contains(alias)) {
                throw new UnskewException("two tables are called %s. Give one of them another alias.".formatted(alias));
            }
        }
        List<Column> both = new ArrayList<>(columns);
        for (Column column : right.columns) {
            both.add(new Column(column.qualifier(), column.name(), shifted(column), column.merged(), column.table()));
        }
        Plan pairs = new Plan.Join(JoinType.INNER, plan, right.plan, Expr.Literal.TRUE, Plan.Join.Hint.NONE);
        return new Scope(
                pairs,
                width + right.width,
                both,
                Stream.concat(filters.stream(), right.filters.stream()).toList());
    }

    Scope join(JoinType type, Scope right, Expr condition, Plan.Join.Hint hint) {
        Plan joined = new Plan.Join(type, plan, right.plan, condition, hint);
        if (type.pairs()) {
            Scope both = cross(right);
            return new Scope(joined, both.width, both.columns, both.filters);
        }
        return new Scope(
                joined,
                width,
                columns,
                Stream.concat(filters.stream(), right.aliases().stream()).toList());
    }

    /** Joins on columns of the same name. Each pair becomes one column, and those come first, as in Hive. */
    Scope joinUsing(JoinType type, Scope right, List<String> names, Plan.Join.Hint hint) {
        List<Expr> equalities = new ArrayList<>();
        List<Column> all = new ArrayList<>();
        Set<String> shared = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : names) {
            if (!shared.add(name)) {
                continue;
            }
            Column first = require(null, name);
            Column second = right.require(null, name);
            requireFlat(first.name(), first.value().type());
            requireFlat(second.name(), second.value().type());
            equalities.add(Functions.call("=", first.value(), shifted(second)));
            Expr value = switch (type) {
                case RIGHT -> shifted(second);
                case FULL -> Functions.call("coalesce", first.value(), shifted(second));
                case INNER, LEFT, SEMI, ANTI -> first.value();
            };
            all.add(new Column(
                    null, first.name(), value, false, type == JoinType.RIGHT ? second.table() : first.table()));
        }
        Scope joined = join(type, right, Expr.and(equalities), hint);
        if (!type.pairs()) {
            return joined;
        }
        for (Column column : joined.columns) {
            boolean merged = column.merged() || shared.contains(column.name());
            all.add(new Column(column.qualifier(), column.name(), column.value(), merged, column.table()));
        }
        return new Scope(joined.plan, joined.width, all, joined.filters);
    }

    private Expr shifted(Column column) {
        return column.value().renumber(index -> index + width);
    }

    /** Returns what {@code *} or {@code alias.*} stands for. */
    List<Column> star(@Nullable String qualifier) {
        List<Column> shown = columns.stream()
                .filter(column -> qualifier == null ? !column.merged() : column.isOf(qualifier))
                .toList();
        if (shown.isEmpty()) {
            throw qualifier == null ? new UnskewException("* needs a table with columns.") : unknownTable(qualifier);
        }
        return shown;
    }

    @Nullable
    Column find(@Nullable String qualifier, String name) {
        List<Column> found = byName.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()).stream()
                .filter(column -> qualifier == null ? !column.merged() : column.isOf(qualifier))
                .toList();
        if (found.size() > 1) {
            throw new UnskewException("column %s is ambiguous. Write %s."
                    .formatted(name, found.stream().map(Column::fullName).collect(Collectors.joining(" or "))));
        }
        return found.isEmpty() ? null : found.getFirst();
    }

    Column require(@Nullable String qualifier, String name) {
        Column column = find(qualifier, name);
        if (column == null) {
            throw unknown(qualifier, name, List.of());
        }
        return column;
    }

    /** @param aliases further names that the clause could have used */
    UnskewException unknown(@Nullable String qualifier, String name, List<String> aliases) {
        if (qualifier != null && !aliases().contains(qualifier)) {
            for (Column column : byName.getOrDefault(qualifier.toLowerCase(Locale.ROOT), List.of())) {
                requireFlat(column.name(), column.value().type());
            }
            return unknownTable(qualifier);
        }
        List<String> known = Stream.concat(
                        columns.stream()
                                .filter(column -> qualifier == null || column.isOf(qualifier))
                                .map(Column::name),
                        qualifier == null ? aliases.stream() : Stream.empty())
                .distinct()
                .toList();
        String prefix = qualifier == null ? "" : qualifier + ".";
        String where = qualifier == null && aliases().size() == 1 ? " in " + String.join("", aliases()) : "";
        return new UnskewException(
                "unknown column %s%s%s.%s".formatted(prefix, name, where, advice(name, known, prefix, "columns")));
    }

    private UnskewException unknownTable(String alias) {
        if (filters.stream().anyMatch(alias::equalsIgnoreCase)) {
            return new UnskewException(
                    "%s is the right side of a semi or anti join, so only its ON condition can use it."
                            .formatted(alias));
        }
        return new UnskewException(
                "unknown table alias %s.%s".formatted(alias, advice(alias, List.copyOf(aliases()), "", "aliases")));
    }

    private static String advice(String wanted, List<String> known, String prefix, String plural) {
        if (known.isEmpty()) {
            return "";
        }
        return Names.nearest(wanted, known)
                .map(nearest -> " Did you mean " + prefix + nearest + "?")
                .orElseGet(() -> " The %s are %s%s."
                        .formatted(
                                plural,
                                String.join(", ", known.subList(0, Math.min(known.size(), MOST_LISTED))),
                                known.size() > MOST_LISTED ? " and " + (known.size() - MOST_LISTED) + " more" : ""));
    }

    /** Names the first column that reads this position of the plan. */
    String nameOf(int index) {
        return columns.stream()
                .filter(column -> column.value().inputs().get(index))
                .findFirst()
                .orElseThrow()
                .name();
    }

    static void requireFlat(String name, Type type) {
        if (type.kind() == Type.Kind.NESTED) {
            throw new UnskewException(
                    "column %s is %s, and nested values cannot be used. Select the other columns by name."
                            .formatted(name, type));
        }
    }

    static Plan requireFlat(Plan plan) {
        plan.schema().fields().forEach(field -> requireFlat(field.name(), field.type()));
        return plan;
    }
}
