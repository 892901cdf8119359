package io.unskew.plan;

import io.unskew.data.Schema;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.join.JoinType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the outer joins whose null-filled rows a filter above them drops, and makes them the joins that they are. */
final class OuterJoins {
    private final List<Expr> terms;
    private final Schema schema;
    private final Consumer<String> notes;

    private OuterJoins(List<Expr> terms, Schema schema, Consumer<String> notes) {
        this.terms = terms;
        this.schema = schema;
        this.notes = notes;
    }

    /** Returns a plan that gives the same rows once the terms have filtered it. */
    static Plan tighten(Plan input, List<Expr> terms, Consumer<String> notes) {
        Schema schema = input.schema();
        BitSet read = Expr.and(terms).inputs();
        List<BitSet> nulled = new ArrayList<>();
        for (int column = 0; column < schema.size(); column++) {
            nulled.add(new BitSet());
            nulled.getLast().set(column, read.get(column));
        }
        return new OuterJoins(
                        terms.stream().filter(term -> !term.inputs().isEmpty()).toList(), schema, notes)
                .visit(input, nulled);
    }

    /** For each of the plan's columns, {@code nulled} has the filter's columns that are null when it is. */
    private Plan visit(Plan plan, List<BitSet> nulled) {
        if (union(nulled).isEmpty()) {
            return plan;
        }
        return switch (plan) {
            case Plan.Filter filter -> filter.over(visit(filter.input(), nulled));
            case Plan.Project project -> project.over(visit(project.input(), below(project, nulled)));
            case Plan.Join join -> join(join, nulled);
            default -> plan;
        };
    }

    private static List<BitSet> below(Plan.Project project, List<BitSet> nulled) {
        List<BitSet> below = Stream.generate(BitSet::new)
                .limit(project.input().schema().size())
                .toList();
        for (int output = 0; output < nulled.size(); output++) {
            Expr expr = project.exprs().get(output);
            for (int column : expr.inputs().stream().toArray()) {
                BitSet alone = new BitSet();
                alone.set(column);
                if (Exprs.nullIfNull(expr, alone)) {
                    below.get(column).or(nulled.get(output));
                }
            }
        }
        return below;
    }

    private Plan join(Plan.Join join, List<BitSet> nulled) {
        if (!join.type().pairs()) {
            return join.with(List.of(visit(join.left(), nulled), join.right()));
        }
        int leftWidth = nulled.size() - join.right().schema().size();
        List<BitSet> left = nulled.subList(0, leftWidth);
        List<BitSet> right = nulled.subList(leftWidth, nulled.size());
        Optional<Expr> dropsLeft = join.type().keepsLeft() ? rejecting(right) : Optional.empty();
        Optional<Expr> dropsRight = join.type().keepsRight() ? rejecting(left) : Optional.empty();
        boolean keepsLeft = join.type().keepsLeft() && dropsLeft.isEmpty();
        boolean keepsRight = join.type().keepsRight() && dropsRight.isEmpty();
        JoinType type = keepsLeft
                ? (keepsRight ? JoinType.FULL : JoinType.LEFT)
                : (keepsRight ? JoinType.RIGHT : JoinType.INNER);
        dropsLeft
                .or(() -> dropsRight)
                .ifPresent(term -> notes.accept(
                        "WHERE %s drops rows that have no match, which turns the %s outer join into %s join. To keep them, move the condition to ON."
                                .formatted(
                                        Exprs.sql(term, schema),
                                        name(join.type()),
                                        type == JoinType.INNER ? "an inner" : "a " + name(type))));
        return new Plan.Join(type, visit(join.left(), left), visit(join.right(), right), join.condition(), join.hint());
    }

    private Optional<Expr> rejecting(List<BitSet> side) {
        BitSet columns = union(side);
        return terms.stream()
                .filter(term -> term.inputs().intersects(columns) && Exprs.rejectsNulls(term, columns))
                .findFirst();
    }

    private static BitSet union(List<BitSet> sets) {
        BitSet union = new BitSet();
        sets.forEach(union::or);
        return union;
    }

    private static String name(JoinType type) {
        return type.name().toLowerCase(Locale.ROOT);
    }
}
