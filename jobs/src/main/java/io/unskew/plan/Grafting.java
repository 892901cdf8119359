package io.unskew.plan;

import io.unskew.data.Schema;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Puts a {@link Forest} back together, and merges the neighbouring nodes that the rewrites left. */
final class Grafting {
    /** Merging stops at this size, which keeps expressions shallow however many subqueries are nested. */
    private static final int LARGEST_MERGED = 200;

    private final Forest forest;
    private final Map<Forest.Tree, Plan> grafted = new HashMap<>();
    private final Set<Plan> shared = Collections.newSetFromMap(new IdentityHashMap<>());

    Grafting(Forest forest) {
        this.forest = forest;
    }

    List<Plan.Write> writes() {
        return forest.roots().stream()
                .map(root -> (Plan.Write) graft(root.plan))
                .toList();
    }

    private Plan graft(Plan plan) {
        Forest.Use use = forest.use(plan);
        if (use != null) {
            Plan tree = grafted.get(use.tree());
            if (tree == null) {
                tree = graft(use.tree().plan);
                grafted.put(use.tree(), tree);
                shared.add(tree);
            }
            return ColumnPruning.narrow(tree, use.tree().columns, use.columns());
        }
        Plan node = plan.with(plan.inputs().stream().map(this::graft).toList());
        return switch (node) {
            case Plan.Project project -> merge(project);
            case Plan.Limit limit -> nextToItsSort(limit);
            case Plan.Union union ->
                union.with(union.inputs().stream()
                        .flatMap(input -> input instanceof Plan.Union && !shared.contains(input)
                                ? input.inputs().stream()
                                : Stream.of(input))
                        .toList());
            default -> node;
        };
    }

    private Plan merge(Plan.Project outer) {
        if (outer.input() instanceof Plan.Project inner && !shared.contains(inner) && mergeable(outer, inner)) {
            List<Expr> exprs = outer.exprs().stream()
                    .map(expr -> expr.substitute(column -> inner.exprs().get(column.index())))
                    .toList();
            return merge(new Plan.Project(inner.input(), exprs, outer.names()));
        }
        Schema input = outer.input().schema();
        return outer.exprs().equals(Expr.columns(input)) && outer.names().equals(input.names()) ? outer.input() : outer;
    }

    /** Merging must compute nothing twice, and may pass on a random value but not move it into a branch. */
    private static boolean mergeable(Plan.Project outer, Plan.Project inner) {
        BitSet seen = new BitSet();
        for (Expr expr : outer.exprs()) {
            List<Integer> calls = new ArrayList<>();
            Expr merged = expr.substitute(column -> {
                Expr source = inner.exprs().get(column.index());
                if (source instanceof Expr.Call) {
                    calls.add(column.index());
                }
                return source;
            });
            for (int column : calls) {
                boolean buried = expr instanceof Expr.Call
                        && (Conditions.pinned(inner.exprs().get(column)) || Exprs.size(merged) > LARGEST_MERGED);
                if (seen.get(column) || buried) {
                    return false;
                }
                seen.set(column);
            }
        }
        return true;
    }

    /** A limit directly on a sort needs only the first rows, and the projection then runs on those alone. */
    private Plan nextToItsSort(Plan.Limit limit) {
        return limit.input() instanceof Plan.Project project && projectsSort(project)
                ? project.over(nextToItsSort(new Plan.Limit(project.input(), limit.offset(), limit.count())))
                : limit;
    }

    private boolean projectsSort(Plan plan) {
        return plan instanceof Plan.Project project
                ? !shared.contains(project) && projectsSort(project.input())
                : plan instanceof Plan.Sort || plan instanceof Plan.Distribute;
    }
}
