package io.unskew.expr;

import io.unskew.data.Batch;
import io.unskew.data.BytesColumn;
import io.unskew.data.Column;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.Values;
import io.unskew.expr.Expr.Call;
import io.unskew.expr.Expr.Literal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Computes what an expression's constants decide. A call that would fail is left, since no row may reach it. */
final class Folding {
    /** A longer string would swell the plan that every task receives. */
    private static final int LONGEST_LITERAL = 1 << 16;

    private Folding() {}

    static Expr fold(Expr expr) {
        if (!(expr instanceof Call call)) {
            return expr;
        }
        List<Expr> arguments = new ArrayList<>();
        for (Expr argument : call.arguments()) {
            arguments.add(fold(argument));
        }
        Call folded = new Call(call.function(), arguments, call.type());
        return ofLiterals(
                switch (call.function()) {
                    case "and", "or" -> connective(folded);
                    case "case", "if" -> choice(folded);
                    case "coalesce" -> coalesce(folded);
                    case "rand" -> folded;
                    default ->
                        arguments.stream().anyMatch(Folding::isNull)
                                        && Functions.definition(call.function()).strict()
                                ? new Literal(null, call.type())
                                : literalLast(folded);
                });
    }

    /** Computes a call whose arguments are all literals, and returns anything else as it is. */
    static Expr ofLiterals(Expr expr) {
        if (!(expr instanceof Call call) || call.function().equals("rand")) {
            return expr;
        }
        for (Expr argument : call.arguments()) {
            if (!(argument instanceof Literal)) {
                return expr;
            }
        }
        Column column;
        try {
            column = Evaluator.of(call, 0).evaluate(new Batch(List.of(), 1));
        } catch (UnskewException failsOnlyIfReached) {
            return expr;
        }
        Object value = Values.get(call.type(), column, 0);
        // A literal's string cannot hold invalid bytes, and arrays would make equal expressions unequal.
        boolean unfit = value instanceof byte[]
                || (value instanceof String text
                        && (text.length() > LONGEST_LITERAL
                                || !Arrays.equals(
                                        text.getBytes(StandardCharsets.UTF_8), ((BytesColumn) column).bytesAt(0))));
        return unfit ? expr : new Literal(value, call.type());
    }

    private static Expr literalLast(Call call) {
        return Comparisons.OPERATORS.contains(call.function())
                        && call.arguments().getFirst() instanceof Literal
                ? Comparisons.bind(call.function(), call.arguments())
                : call;
    }

    private static boolean isNull(Expr expr) {
        return expr instanceof Literal literal && literal.value() == null;
    }

    private static Expr connective(Call call) {
        boolean or = call.function().equals("or");
        List<Expr> terms = new ArrayList<>();
        for (Expr term : call.arguments()) {
            if (!(term instanceof Literal literal && literal.value() instanceof Boolean truth)) {
                terms.add(term);
            } else if (truth == or) {
                return term;
            }
        }
        return terms.isEmpty() ? new Literal(!or, Type.BOOLEAN) : Functions.call(call.function(), terms);
    }

    private static Expr choice(Call call) {
        List<Expr> parts = call.arguments();
        List<Expr> kept = new ArrayList<>();
        int when = 0;
        for (; when < parts.size() - 1 && !parts.get(when).equals(Literal.TRUE); when += 2) {
            if (!(parts.get(when) instanceof Literal)) {
                kept.addAll(parts.subList(when, when + 2));
            }
        }
        kept.add(parts.get(Math.min(when + 1, parts.size() - 1)));
        return kept.size() == 1 ? kept.getFirst() : new Call(call.function(), kept, call.type());
    }

    private static Expr coalesce(Call call) {
        List<Expr> kept = new ArrayList<>();
        for (Expr value : call.arguments()) {
            if (!isNull(value) && (kept.isEmpty() || !(kept.getLast() instanceof Literal))) {
                kept.add(value);
            }
        }
        return kept.isEmpty()
                ? new Literal(null, call.type())
                : kept.size() == 1 ? kept.getFirst() : new Call("coalesce", kept, call.type());
    }
}
