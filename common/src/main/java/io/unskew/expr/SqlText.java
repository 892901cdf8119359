package io.unskew.expr;

import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.data.ValueText;
import io.unskew.expr.Expr.Call;
import io.unskew.expr.Expr.Literal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Expressions as HiveQL, for explanations and messages. */
final class SqlText {
    /** From the loosest binding to the tightest; anything else is written as a call. */
    private static final List<Set<String>> OPERATORS = List.of(
            Set.of("or"),
            Set.of("and"),
            Set.of("not"),
            Set.of(
                    "=",
                    "<=>",
                    "same_exactly",
                    "!=",
                    "<",
                    "<=",
                    ">",
                    ">=",
                    "like",
                    "rlike",
                    "in",
                    "in_any",
                    "between",
                    "isnull",
                    "isnotnull"),
            Set.of("&", "|", "^"),
            Set.of("+", "-"),
            Set.of("*", "/", "%", "div"),
            Set.of("negative", "~"));

    private SqlText() {}

    static String of(Expr expr, Schema schema) {
        return switch (shown(expr)) {
            case Expr.ColumnRef column -> schema.field(column.index()).name();
            case Literal literal -> literal(literal);
            case Call call -> {
                int level = level(call);
                List<String> arguments = new ArrayList<>();
                for (Expr argument : call.arguments()) {
                    String text = of(argument, schema);
                    arguments.add(
                            level < OPERATORS.size() && level(shown(argument)) <= level ? "(" + text + ")" : text);
                }
                yield call(call.function(), arguments, call.type());
            }
        };
    }

    /** Undoes the steps that users did not write. */
    private static Expr shown(Expr expr) {
        if (!(expr instanceof Call call) || call.arguments().isEmpty()) {
            return expr;
        }
        Expr first = call.arguments().getFirst();
        if (call.function().equals("attempt")
                || (call.function().equals("cast") && Casts.lossless(first.type(), call.type()))) {
            return shown(first);
        }
        return first instanceof Call sign && sign.function().equals("compare_exactly")
                ? new Call(call.function().equals("in") ? "=" : call.function(), sign.arguments(), call.type())
                : expr;
    }

    private static int level(Expr expr) {
        int level = 0;
        while (level < OPERATORS.size()
                && !(expr instanceof Call call && OPERATORS.get(level).contains(call.function()))) {
            level++;
        }
        return level;
    }

    static String call(String function, List<String> arguments, Type type) {
        String first = arguments.isEmpty() ? "" : arguments.getFirst();
        return switch (function) {
            case "cast", "cast_exactly", "store", "integer_printed_as" -> "CAST(" + first + " AS " + type + ")";
            case "not" -> "NOT " + first;
            case "negative" -> first.startsWith("-") ? "-(" + first + ")" : "-" + first;
            case "~" -> "~" + first;
            case "isnull" -> first + " IS NULL";
            case "isnotnull" -> first + " IS NOT NULL";
            case "same_exactly" -> String.join(" <=> ", arguments);
            case "between" -> first + " BETWEEN " + arguments.get(1) + " AND " + arguments.get(2);
            case "in", "in_any" -> first + " IN (" + String.join(", ", arguments.subList(1, arguments.size())) + ")";
            case "case" ->
                IntStream.range(0, arguments.size() / 2)
                        .mapToObj(branch ->
                                "WHEN " + arguments.get(2 * branch) + " THEN " + arguments.get(2 * branch + 1))
                        .collect(Collectors.joining(" ", "CASE ", " ELSE " + arguments.getLast() + " END"));
            default ->
                OPERATORS.stream().anyMatch(operators -> operators.contains(function))
                        ? String.join(" " + function.toUpperCase(Locale.ROOT) + " ", arguments)
                        : function + "(" + String.join(", ", arguments) + ")";
        };
    }

    static String literal(Literal literal) {
        return switch (literal.value()) {
            case null -> "NULL";
            case String text -> quote(text);
            case byte[] bytes -> "unhex('" + HexFormat.of().formatHex(bytes) + "')";
            case Object value -> {
                String text = ValueText.print(literal.type(), value);
                yield Casts.isTime(literal.type()) ? literal.type().kind() + " '" + text + "'" : text;
            }
        };
    }

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        text.chars().forEach(c -> {
            switch (c) {
                case '\'', '\\' -> quoted.append('\\').append((char) c);
                case '\n' -> quoted.append("\\n");
                case '\t' -> quoted.append("\\t");
                default -> quoted.append(Character.isISOControl(c) ? "\\u%04x".formatted(c) : Character.toString(c));
            }
        });
        return quoted.append('\'').toString();
    }
}
