package io.unskew.plan;

import io.unskew.data.Type;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.join.JoinType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;

/**
 * Sorts the terms of one join's ON, and of the WHERE above it, by where they may go. WHERE may filter a side that the
 * join never fills with nulls; ON may filter a side whose unmatched rows the join does not keep.
 */
final class JoinFilters {
    private final Plan.Join join;
    private final BiFunction<Plan, List<Expr>, Plan> push;
    private final int leftWidth;
    private final List<Expr> toLeft = new ArrayList<>();
    private final List<Expr> toRight = new ArrayList<>();
    private final List<Expr> on = new ArrayList<>();
    private final List<Expr> above = new ArrayList<>();

    JoinFilters(Plan.Join join, List<Expr> where, BiFunction<Plan, List<Expr>, Plan> push) {
        this.join = join;
        this.push = push;
        leftWidth = join.left().schema().size();
        JoinType type = join.type();
        for (Expr term : Conditions.terms(join.condition())) {
            if (!moved(term, !type.keepsLeft(), !type.keepsRight())) {
                on.add(term);
            }
        }
        for (Expr term : where) {
            if (!moved(term, !type.keepsRight(), !type.keepsLeft() && type.pairs())) {
                (type == JoinType.INNER && Conditions.movesAmongJoins(term) ? on : above).add(term);
            }
        }
    }

    Plan result() {
        if (!join.type().keepsLeft()) {
            toLeft.addAll(acrossKeys(false, column -> known(join.right(), column - leftWidth, leftWidth, toRight)));
        }
        Plan left = push.apply(join.left(), toLeft);
        if (!join.type().keepsRight()) {
            toRight.addAll(acrossKeys(true, column -> known(left, column, 0, on)));
        }
        Plan right = push.apply(
                join.right(),
                toRight.stream()
                        .map(term -> term.renumber(column -> column - leftWidth))
                        .toList());
        return Conditions.filter(new Plan.Join(join.type(), left, right, Expr.and(on), join.hint()), above);
    }

    /** Sends the term to a side and returns true, or else sends ahead what it implies about each side. */
    private boolean moved(Expr term, boolean leftOpen, boolean rightOpen) {
        if (Conditions.pinned(term)) {
            return false;
        }
        return (leftOpen && moved(term, 0, leftWidth, toLeft))
                || (rightOpen && moved(term, leftWidth, Integer.MAX_VALUE, toRight));
    }

    private static boolean moved(Expr term, int from, int to, List<Expr> side) {
        if (!Conditions.within(term, from, to)) {
            side.addAll(Conditions.terms(Conditions.implied(term, from, to)));
            return false;
        }
        boolean moves = Conditions.movesAmongJoins(term);
        side.add(moves ? term : Exprs.attempt(term));
        return moves;
    }

    /** What holds for a key column on one side must hold for its partner, in any row that is to match. */
    private List<Expr> acrossKeys(boolean fromLeft, IntFunction<List<Expr>> facts) {
        List<Expr> derived = new ArrayList<>();
        for (Expr term : on) {
            if (!Conditions.isEquality(term) || !Conditions.harmless(term)) {
                continue;
            }
            List<Expr> sides = ((Expr.Call) term).arguments();
            for (List<Expr> pair : List.of(sides, sides.reversed())) {
                Expr partner = pair.getLast();
                if (pair.getFirst() instanceof Expr.ColumnRef(int column, Type type)
                        && !type.isFloating()
                        && (column < leftWidth) == fromLeft
                        && Conditions.within(
                                partner, fromLeft ? leftWidth : 0, fromLeft ? Integer.MAX_VALUE : leftWidth)
                        && (partner instanceof Expr.ColumnRef || isCastColumn(partner))) {
                    facts.apply(column).forEach(fact -> derived.add(fact.substitute(_ -> partner)));
                }
            }
        }
        return derived.stream().distinct().toList();
    }

    private static boolean isCastColumn(Expr expr) {
        return expr instanceof Expr.Call call
                && call.function().equals("cast")
                && call.arguments().getFirst() instanceof Expr.ColumnRef;
    }

    /** Returns what the terms, and the filters within a side, say of one column. The terms count it from an offset. */
    private static List<Expr> known(Plan plan, int column, int offset, List<Expr> terms) {
        List<Expr> facts = new ArrayList<>();
        for (Expr term : terms) {
            BitSet inputs = term.inputs();
            if (inputs.cardinality() == 1 && inputs.get(column + offset) && Conditions.harmless(term)) {
                facts.add(term);
            }
        }
        facts.addAll(
                switch (plan) {
                    case Plan.Filter filter ->
                        known(filter.input(), column, 0, filter.condition().conjuncts());
                    case Plan.Project project
                    when project.exprs().get(column) instanceof Expr.ColumnRef source ->
                        known(project.input(), source.index(), 0, List.of());
                    // A null that an outer join fills in may break the fact, but matches nothing anyway.
                    case Plan.Join inner -> {
                        int width = inner.left().schema().size();
                        yield column < width
                                ? known(inner.left(), column, 0, List.of())
                                : known(inner.right(), column - width, 0, List.of());
                    }
                    default -> List.<Expr>of();
                });
        return facts;
    }
}
