package io.unskew.sql;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Casts;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.expr.Functions;
import io.unskew.sql.HiveParser.CallContext;
import io.unskew.sql.HiveParser.IntervalContext;
import io.unskew.sql.HiveParser.OperandContext;
import io.unskew.sql.HiveParser.ValueContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Binds signs, subscripts and chains of binary operators, with Hive's precedence. */
record Arithmetic(ExprBinder binder) {
    private static final List<Set<String>> LOOSEST_FIRST = List.of(
            Set.of("|"), Set.of("&"), Set.of("||"), Set.of("+", "-"), Set.of("*", "/", "%", "div"), Set.of("^"));

    Expr bind(ValueContext node) {
        return chain(node.operand(), node.operators, 0);
    }

    /** Cuts the chain at the operators of one level, and folds the pieces from the left. */
    private Expr chain(List<OperandContext> operands, List<Token> operators, int level) {
        if (operators.isEmpty()) {
            return binder.bind(operands.getFirst());
        }
        Expr result = null;
        OperandContext leadingInterval = null;
        int start = 0;
        for (int end = 0; end <= operators.size(); end++) {
            if (end < operators.size() && !LOOSEST_FIRST.get(level).contains(name(operators.get(end)))) {
                continue;
            }
            boolean interval = end == start && Trees.only(operands.get(start).primary()) instanceof IntervalContext;
            String operator = start == 0 ? "" : name(operators.get(start - 1));
            if (interval && start == 0 && name(operators.getFirst()).equals("+")) {
                leadingInterval = operands.getFirst();
            } else if (interval && result != null && (operator.equals("+") || operator.equals("-"))) {
                result = shift(result, operands.get(start), operator.equals("-"));
            } else {
                Expr piece = chain(operands.subList(start, end + 1), operators.subList(start, end), level + 1);
                if (result != null) {
                    result = Functions.call(operator, result, piece);
                } else {
                    result = leadingInterval == null ? piece : shift(piece, leadingInterval, false);
                }
            }
            start = end + 1;
        }
        return Objects.requireNonNull(result);
    }

    private static String name(Token operator) {
        return operator.getText().toLowerCase(Locale.ROOT);
    }

    /** As in Hive, months keep a date a date, and any shorter unit makes it a timestamp. */
    private Expr shift(Expr time, OperandContext operand, boolean back) {
        IntervalContext interval = (IntervalContext) Trees.only(operand.primary());
        if (interval.TO() != null) {
            throw SqlException.at(
                    interval, "INTERVAL with a range of units is not supported. Add one INTERVAL for each unit.");
        }
        long minuses = operand.signs.stream()
                .filter(sign -> sign.getText().equals("-"))
                .count();
        String unit = name(interval.UNIT(0).getSymbol()).replaceFirst("s$", "");
        long size = switch (unit) {
            case "year" -> 12;
            case "week" -> Duration.ofDays(7).toSeconds();
            case "day" -> Duration.ofDays(1).toSeconds();
            case "hour" -> Duration.ofHours(1).toSeconds();
            case "minute" -> Duration.ofMinutes(1).toSeconds();
            default -> 1;
        };
        Expr factor = new Expr.Literal(back == (minuses % 2 == 0) ? -size : size, Type.BIGINT);
        String function = unit.equals("year") || unit.equals("month") ? "plus_months" : "plus_seconds";
        return Functions.call(function, time, Exprs.fold(Functions.call("*", amount(interval), factor)));
    }

    private Expr amount(IntervalContext interval) {
        if (interval.expr() != null) {
            return Casts.cast(binder.bind(interval.expr()), Type.BIGINT);
        }
        String text = interval.NUMBER() != null
                ? interval.NUMBER().getText()
                : Sql.unquoteString(interval.STRING().getText());
        if (!text.strip().matches("[-+]?\\d{1,18}")) {
            throw SqlException.at(interval, "an INTERVAL needs a whole number, as in INTERVAL '3' DAY.");
        }
        return new Expr.Literal(Long.parseLong(text.strip()), Type.BIGINT);
    }

    Expr bind(OperandContext node) {
        Expr result = Literals.negative(node);
        int signs = node.signs.size() - (result == null ? 0 : 1);
        if (!node.subscripts.isEmpty()) {
            result = element(node);
        } else if (result == null) {
            result = binder.bind(node.primary());
        }
        for (Token sign : node.signs.subList(0, signs).reversed()) {
            if (!sign.getText().equals("+")) {
                result = Functions.call(sign.getText().equals("-") ? "negative" : "~", result);
            }
        }
        return result;
    }

    /** The one array that a query can use is that of {@code split}, and it is never built. */
    private Expr element(OperandContext node) {
        CallContext split = split(node.primary());
        if (split == null || node.subscripts.size() > 1) {
            binder.bind(node.primary());
            throw new UnskewException("a subscript is not supported, other than in split(text, pattern)[index].");
        }
        List<Expr> arguments = binder.bind(split.exprs().expr());
        arguments.add(binder.bind(node.subscripts.getFirst()));
        return Functions.call("split_at", arguments);
    }

    static @Nullable CallContext split(ParserRuleContext node) {
        return Trees.only(node) instanceof CallContext call
                        && call.getStart().getText().equalsIgnoreCase("split")
                        && call.exprs() != null
                ? call
                : null;
    }
}
