package io.unskew.sql;

import io.unskew.data.UnskewException;
import io.unskew.expr.Expr;
import io.unskew.sql.HiveParser.CastContext;
import io.unskew.sql.HiveParser.NumberContext;
import io.unskew.sql.HiveParser.ReferenceContext;
import io.unskew.sql.HiveParser.SelectItemContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** The bound items of a SELECT, with stars expanded, and how other clauses name them. */
final class SelectList {
    /** @param name as written or inherited, and so perhaps repeated */
    record Item(Expr value, @Nullable String qualifier, String name, ParserRuleContext node) {}

    private final List<Item> items = new ArrayList<>();
    private final Map<String, List<Item>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** @param whole what to blame for a column when there are no items */
    SelectList(List<SelectItemContext> nodes, ExprBinder binder, Scope scope, ParserRuleContext whole) {
        if (nodes.isEmpty()) {
            addAll(scope, null, whole);
        }
        for (SelectItemContext node : nodes) {
            if (node.star != null) {
                addAll(scope, node.qualifier == null ? null : Syntax.name(node.qualifier), node);
            } else {
                add(item(node, binder, scope));
            }
        }
    }

    private void addAll(Scope scope, @Nullable String qualifier, ParserRuleContext node) {
        for (Scope.Column column : SqlException.blaming(node, () -> scope.star(qualifier))) {
            add(new Item(column.value(), column.qualifier(), column.name(), node));
        }
    }

    private void add(Item item) {
        items.add(item);
        byName.computeIfAbsent(item.name(), _ -> new ArrayList<>()).add(item);
    }

    private Item item(SelectItemContext node, ExprBinder binder, Scope scope) {
        ParserRuleContext only = Trees.only(node.expr());
        Expr value = only instanceof ReferenceContext reference ? binder.reference(reference) : binder.bind(only);
        if (node.alias != null) {
            return new Item(value, null, Syntax.name(node.alias), node);
        }
        // In Hive a cast column keeps its name.
        if ((only instanceof CastContext cast ? Trees.only(cast.expr()) : only) instanceof ReferenceContext reference) {
            Scope.Column column = scope.find(
                    ExprBinder.qualifier(reference),
                    Syntax.name(reference.name().getLast()));
            if (column != null) {
                return new Item(value, column.qualifier(), column.name(), node);
            }
        }
        return new Item(value, null, ColumnNames.unnamed(items.size()), node);
    }

    List<Item> items() {
        return items;
    }

    List<String> uniqueNames() {
        ColumnNames names = new ColumnNames();
        return items.stream()
                .map(item -> names.take(item.qualifier(), item.name()))
                .toList();
    }

    @Nullable
    Expr named(String name) {
        List<Item> found = byName.getOrDefault(name, List.of());
        if (found.stream()
                .anyMatch(item -> !item.value().equals(found.getFirst().value()))) {
            throw new UnskewException(
                    "%s is ambiguous, since it is selected twice. Put its table's alias in front.".formatted(name));
        }
        return found.isEmpty() ? null : found.getFirst().value();
    }

    /** Reads a bare whole number as a position from 1. Anything else gives nothing. */
    static OptionalLong position(ParserRuleContext node) {
        return Trees.only(node) instanceof NumberContext number
                        && number.getText().matches("\\d{1,18}")
                ? OptionalLong.of(Long.parseLong(number.getText()))
                : OptionalLong.empty();
    }

    @Nullable
    Expr at(long position) {
        return position >= 1 && position <= items.size()
                ? items.get((int) position - 1).value()
                : null;
    }
}
