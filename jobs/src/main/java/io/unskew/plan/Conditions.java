package io.unskew.plan;

import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.expr.Functions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Takes filter conditions apart. A list of terms means their AND, and an earlier term guards the later ones. */
final class Conditions {
    private Conditions() {}

    /** Returns the folded terms of a condition, with what every branch of an OR shares made a term of its own. */
    static List<Expr> terms(Expr condition) {
        List<Expr> terms = new ArrayList<>();
        for (Expr term : Exprs.fold(condition).conjuncts()) {
            terms.addAll(factor(term));
        }
        return terms;
    }

    /** Returns whether a term must see exactly the rows that reach it as written: it draws numbers, or is a check. */
    static boolean pinned(Expr term) {
        return !Exprs.deterministic(term)
                || Exprs.contains(term, call -> call.function().equals("fail_if"));
    }

    /** Returns whether a term may be tried on any rows, any number of times. */
    static boolean harmless(Expr term) {
        return Exprs.deterministic(term) && !Exprs.canFail(term);
    }

    /** Returns whether a term may move from one join to another. A key must, even if computing it can overflow. */
    static boolean movesAmongJoins(Expr term) {
        return harmless(term)
                || (!pinned(term)
                        && isEquality(term)
                        && ((Expr.Call) term)
                                .arguments().stream()
                                        .noneMatch(side -> side.inputs().isEmpty()));
    }

    static boolean isEquality(Expr term) {
        return term instanceof Expr.Call call && call.function().equals("=");
    }

    static boolean within(Expr expr, int from, int to) {
        BitSet inputs = expr.inputs();
        return inputs.isEmpty() || (inputs.nextSetBit(0) >= from && inputs.length() <= to);
    }

    /** Returns the OR of some ANDs. */
    static Expr anyOf(List<List<Expr>> branches) {
        return branches.contains(List.<Expr>of())
                ? Expr.Literal.TRUE
                : Functions.call(
                        "or", branches.stream().map(Expr::and).distinct().toList());
    }

    /** Returns what an OR implies about a range of columns alone, or TRUE. */
    static Expr implied(Expr term, int from, int to) {
        return anyOf(branches(term).stream()
                .map(branch -> branch.conjuncts().stream()
                        .filter(part -> within(part, from, to) && harmless(part))
                        .toList())
                .toList());
    }

    static Plan filter(Plan input, List<Expr> terms) {
        Set<Expr> seen = new HashSet<>();
        List<Expr> distinct =
                terms.stream().filter(term -> seen.add(term) || pinned(term)).toList();
        return distinct.isEmpty() ? input : new Plan.Filter(input, Expr.and(distinct));
    }

    private static List<Expr> branches(Expr term) {
        return term instanceof Expr.Call call && call.function().equals("or") ? call.arguments() : List.of(term);
    }

    private static List<Expr> factor(Expr term) {
        List<Expr> branches = branches(term);
        Set<Expr> common = new LinkedHashSet<>(branches.getFirst().conjuncts());
        common.removeIf(part -> !harmless(part));
        branches.forEach(branch -> common.retainAll(new HashSet<>(branch.conjuncts())));
        if (common.isEmpty() || pinned(term)) {
            return List.of(term);
        }
        List<Expr> terms = new ArrayList<>(common);
        terms.addAll(anyOf(branches.stream()
                        .map(branch -> branch.conjuncts().stream()
                                .filter(part -> !common.contains(part))
                                .toList())
                        .toList())
                .conjuncts());
        return List.copyOf(terms);
    }
}
