package io.unskew.script;

import io.unskew.catalog.Catalog;
import io.unskew.data.UnskewException;
import io.unskew.plan.Plan;
import io.unskew.sql.Environment;
import io.unskew.sql.HiveParser.CreateViewContext;
import io.unskew.sql.QueryBinder;
import io.unskew.sql.TableName;
import io.unskew.table.Table;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The views of a script, which last as long as it does. Each is bound where it is read, against the tables of then. */
final class Views implements QueryBinder.Views {
    /** @param database the one in use when it was defined, to which its bare table names belong */
    private record View(CreateViewContext definition, String database) {}

    private static final int MAX_DEPTH = 20;

    private final Catalog catalog;
    private final Map<TableName, View> views = new HashMap<>();
    private final Map<TableName, Plan> bound = new HashMap<>();
    private final Deque<View> open = new ArrayDeque<>();

    Views(Catalog catalog) {
        this.catalog = catalog;
    }

    Views copy(Catalog other) {
        Views copy = new Views(other);
        copy.views.putAll(views);
        return copy;
    }

    /** Within a statement a view is one plan node; between statements its tables may change. */
    void startStatement() {
        bound.clear();
    }

    void create(CreateViewContext node) throws IOException {
        TableName name = qualified(TableName.of(node.tableName()));
        boolean isTable = catalog.exists(name.toString());
        if (isTable || (views.containsKey(name) && node.REPLACE() == null)) {
            if (node.ifNotExists() != null) {
                return;
            }
            throw new UnskewException("%s %s already exists.".formatted(isTable ? "table" : "view", name.table()));
        }
        views.put(name, new View(node, catalog.database()));
        find(name);
    }

    boolean has(TableName name) {
        return views.containsKey(qualified(name));
    }

    boolean drop(TableName name) {
        return views.remove(qualified(name)) != null;
    }

    @Override
    public @Nullable Plan find(TableName written) {
        TableName name = qualified(written);
        View view = views.get(name);
        if (view == null || bound.containsKey(name)) {
            return bound.get(name);
        }
        if (open.contains(view) || open.size() == MAX_DEPTH) {
            throw new UnskewException(
                    "view %s reads itself, or views nest more than %d deep.".formatted(name.table(), MAX_DEPTH));
        }
        open.push(view);
        try {
            Plan rows = new QueryBinder(in(view.database()), this)
                    .plan(view.definition().query());
            bound.put(name, QueryBinder.renamed(rows, view.definition().names()));
            return bound.get(name);
        } finally {
            open.pop();
        }
    }

    private TableName qualified(TableName name) {
        String database = open.isEmpty() ? catalog.database() : open.getFirst().database();
        return name.database() != null ? name : new TableName(database, name.table());
    }

    private Environment in(String database) {
        return new Environment() {
            @Override
            public Table table(String name) {
                return catalog.table(
                        name.contains(".") || database.equals(catalog.database()) ? name : database + "." + name);
            }

            @Override
            public @Nullable Object latest(Table table, int partitionColumn) {
                return catalog.latest(table, partitionColumn);
            }
        };
    }
}
