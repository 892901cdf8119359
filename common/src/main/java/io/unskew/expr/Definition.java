package io.unskew.expr;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one function.
 *
 * @param summary empty for operators and for calls that only the planner makes
 * @param binder types a call; absent if the signature says it all
 * @param kernel makes the code for a call; absent if the binder gives other calls, or the evaluator has its own
 * @param strict whether any null argument makes the result null
 */
record Definition(
        Signature signature,
        String summary,
        @Nullable Binder binder,
        @Nullable Function<Expr.Call, Kernel> kernel,
        boolean strict) {

    interface Binder {
        Expr bind(String name, List<Expr> arguments);
    }

    Expr bind(List<Expr> arguments) {
        List<Expr> accepted = signature.accept(arguments);
        return binder == null
                ? new Expr.Call(signature.name(), accepted, signature.result())
                : binder.bind(signature.name(), accepted);
    }
}
