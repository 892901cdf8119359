package io.unskew.expr;

import io.unskew.data.Batch;
import io.unskew.data.Column;
import io.unskew.data.Type;
import io.unskew.data.Workspace;
import java.util.ArrayList;
import java.util.List;

/** Evaluates several expressions over the same batches. */
public final class Projection {
    private final List<Evaluator> evaluators;

    public Projection(List<Expr> exprs, Workspace workspace) {
        evaluators = exprs.stream().map(expr -> evaluator(expr, workspace)).toList();
    }

    /** Draws a seed only where it is used, so that a task's seeds do not depend on how often it spilled or sorted. */
    public static Evaluator evaluator(Expr expr, Workspace workspace) {
        return Evaluator.of(expr, Exprs.deterministic(expr) ? 0 : workspace.nextSeed());
    }

    public static List<Type> types(List<Expr> exprs) {
        return exprs.stream().map(Expr::type).toList();
    }

    public Batch apply(Batch batch) {
        List<Column> columns = new ArrayList<>(evaluators.size());
        for (Evaluator evaluator : evaluators) {
            columns.add(evaluator.evaluate(batch));
        }
        return new Batch(columns, batch.rows());
    }
}
