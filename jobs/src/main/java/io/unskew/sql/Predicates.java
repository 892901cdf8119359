package io.unskew.sql;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr;
import io.unskew.expr.Functions;
import io.unskew.sql.HiveParser.BetweenContext;
import io.unskew.sql.HiveParser.CompareContext;
import io.unskew.sql.HiveParser.InContext;
import io.unskew.sql.HiveParser.IsContext;
import io.unskew.sql.HiveParser.LikeContext;
import io.unskew.sql.HiveParser.ParenthesesContext;
import io.unskew.sql.HiveParser.PredicateContext;
import io.unskew.sql.HiveParser.TestContext;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;

/** Binds comparisons, IS, BETWEEN, IN, LIKE and NOT. */
record Predicates(ExprBinder binder) {
    Expr bind(PredicateContext node) {
        List<Expr> subject = row(node.value());
        for (TestContext test : node.test()) {
            List<Expr> operands = subject;
            subject = List.of(SqlException.blaming(test, () -> test(operands, test)));
        }
        Expr result = one(subject);
        for (int count = node.NOT().size(); count > 0; count--) {
            result = Functions.call("not", result);
        }
        return result;
    }

    /** Binds {@code (a, b)} as two values, and anything else as one. */
    private List<Expr> row(ParserRuleContext node) {
        return Trees.only(node) instanceof ParenthesesContext list
                ? binder.bind(list.exprs().expr())
                : List.of(binder.bind(node));
    }

    private static Expr one(List<Expr> row) {
        if (row.size() > 1) {
            throw new UnskewException("a list in parentheses can only be tested with = or IN.");
        }
        return row.getFirst();
    }

    private Expr test(List<Expr> subject, TestContext node) {
        Expr test = switch (node) {
            case CompareContext compare
            when subject.size() > 1 && compare.comparison().getText().equals("=") ->
                equal(subject, row(compare.value()));
            case CompareContext compare ->
                Functions.call(compare.comparison().getText(), one(subject), binder.bind(compare.value()));
            case IsContext is
            when is.NULL() != null -> Functions.call(is.NOT() == null ? "isnull" : "isnotnull", one(subject));
            case IsContext is
            when is.value() != null ->
                Functions.call("not", Functions.call("<=>", one(subject), binder.bind(is.value())));
            case IsContext is -> Functions.call("<=>", one(subject), new Expr.Literal(is.TRUE() != null, Type.BOOLEAN));
            case BetweenContext between ->
                Functions.call("between", one(subject), binder.bind(between.value(0)), binder.bind(between.value(1)));
            case InContext in -> in(subject, in);
            case LikeContext like ->
                Functions.call(like.LIKE() != null ? "like" : "rlike", one(subject), binder.bind(like.value()));
            default -> throw new IllegalStateException(node.getText());
        };
        boolean negated = node.getToken(HiveParser.NOT, 0) != null && node.getToken(HiveParser.NULL, 0) == null;
        return negated ? Functions.call("not", test) : test;
    }

    private Expr in(List<Expr> subject, InContext node) {
        if (node.subquery() != null) {
            return binder.subquery(Subquery.Use.IN, node.subquery(), subject);
        }
        if (subject.size() == 1) {
            List<Expr> arguments = new ArrayList<>(subject);
            arguments.addAll(binder.bind(node.exprs().expr()));
            return Functions.call("in", arguments);
        }
        List<Expr> matches = node.exprs().expr().stream()
                .map(candidate -> equal(subject, row(candidate)))
                .toList();
        return matches.size() == 1 ? matches.getFirst() : Functions.call("or", matches);
    }

    private static Expr equal(List<Expr> left, List<Expr> right) {
        if (left.size() != right.size()) {
            throw new UnskewException(
                    "a list of %d values cannot be compared with one of %d.".formatted(left.size(), right.size()));
        }
        return Expr.and(IntStream.range(0, left.size())
                .mapToObj(i -> Functions.call("=", left.get(i), right.get(i)))
                .toList());
    }
}
