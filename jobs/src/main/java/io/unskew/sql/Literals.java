package io.unskew.sql;

import io.unskew.data.Type;
import io.unskew.data.ValueText;
import io.unskew.expr.Expr;
import io.unskew.sql.HiveParser.ConstantContext;
import io.unskew.sql.HiveParser.ExprContext;
import io.unskew.sql.HiveParser.NumberContext;
import io.unskew.sql.HiveParser.OperandContext;
import io.unskew.sql.HiveParser.ParenthesesContext;
import io.unskew.sql.HiveParser.PrimaryContext;
import io.unskew.sql.HiveParser.TextContext;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Types the constants of the text, as Hive 4 does. */
final class Literals {
    /** Longer than any number that has a type, and short enough to convert at once. */
    private static final int LONGEST_NUMBER = 1000;

    private Literals() {}

    /** Reads {@code 1} or {@code ('a', 1)}. */
    static List<Expr.Literal> tuple(ExprContext node) {
        List<ExprContext> parts = Trees.only(node) instanceof ParenthesesContext list
                ? list.exprs().expr()
                : List.of(node);
        List<Expr.Literal> literals = new ArrayList<>();
        for (ExprContext part : parts) {
            ParserRuleContext only = Trees.only(part);
            Expr.Literal literal = only instanceof OperandContext signed && signed.signs.size() == 1
                    ? negative(signed)
                    : only instanceof PrimaryContext primary ? of(primary) : null;
            if (literal == null) {
                throw SqlException.at(
                        part, "expected a literal such as 7 or 'a', but found %s.".formatted(Trees.text(part)));
            }
            literals.add(literal);
        }
        return literals;
    }

    /** Reads a number with the minus sign just before it, since the least bigint has no positive twin. */
    static Expr.@Nullable Literal negative(OperandContext node) {
        return !node.signs.isEmpty()
                        && node.signs.getLast().getText().equals("-")
                        && node.primary() instanceof NumberContext number
                ? number(number, "-")
                : null;
    }

    static Expr.@Nullable Literal of(PrimaryContext node) {
        return switch (node) {
            case NumberContext number -> number(number, "");
            case ConstantContext constant when constant.NULL() != null -> new Expr.Literal(null, Type.VOID);
            case ConstantContext constant -> new Expr.Literal(constant.TRUE() != null, Type.BOOLEAN);
            case TextContext text -> text(text);
            default -> null;
        };
    }

    private static Expr.Literal text(TextContext node) {
        String text = Syntax.string(node.string());
        if (node.DATE() == null && node.TIMESTAMP() == null) {
            return new Expr.Literal(text, Type.STRING);
        }
        Type type = node.DATE() != null ? Type.DATE : Type.TIMESTAMP;
        Object value = ValueText.parse(type, text);
        if (value == null) {
            throw SqlException.at(
                    node,
                    "%s is not a %s. Write it as yyyy-MM-dd%s."
                            .formatted(Sql.quoteString(text), type, node.DATE() != null ? "" : " HH:mm:ss"));
        }
        return new Expr.Literal(value, type);
    }

    private static Expr.Literal number(NumberContext node, String sign) {
        String text = sign + node.getText().toUpperCase(Locale.ROOT);
        if (text.length() > LONGEST_NUMBER) {
            throw SqlException.at(node, "a number may have at most %d digits.".formatted(LONGEST_NUMBER));
        }
        String digits = text.substring(0, text.length() - 1);
        try {
            if (text.endsWith("BD")) {
                return decimal(new BigDecimal(text.substring(0, text.length() - 2)));
            }
            return switch (text.charAt(text.length() - 1)) {
                case 'Y' -> new Expr.Literal((long) Byte.parseByte(digits), Type.TINYINT);
                case 'S' -> new Expr.Literal((long) Short.parseShort(digits), Type.SMALLINT);
                case 'L' -> new Expr.Literal(Long.parseLong(digits), Type.BIGINT);
                case 'F' -> new Expr.Literal((double) Float.parseFloat(digits), Type.FLOAT);
                case 'D' -> new Expr.Literal(Double.parseDouble(digits), Type.DOUBLE);
                default -> plain(text);
            };
        } catch (NumberFormatException | ArithmeticException _) {
            throw SqlException.at(node, "%s does not fit the type that its suffix names.".formatted(text));
        }
    }

    private static Expr.Literal plain(String text) {
        if (!text.contains("E")) {
            BigDecimal number = new BigDecimal(text);
            int bits = number.unscaledValue().bitLength();
            if (!text.contains(".") && bits < Long.SIZE) {
                return new Expr.Literal(number.longValueExact(), bits < Integer.SIZE ? Type.INT : Type.BIGINT);
            }
            if (digits(number.stripTrailingZeros()) <= Type.MAX_PRECISION) {
                return decimal(number);
            }
        }
        return new Expr.Literal(Double.parseDouble(text), Type.DOUBLE);
    }

    /** Hive drops trailing zeros, so 1.50 is a decimal(2,1). */
    private static Expr.Literal decimal(BigDecimal written) {
        BigDecimal number = written.stripTrailingZeros();
        if (digits(number) > Type.MAX_PRECISION) {
            throw new ArithmeticException();
        }
        int scale = Math.max(0, number.scale());
        return new Expr.Literal(
                number.setScale(scale, RoundingMode.UNNECESSARY), Type.decimal((int) digits(number), scale));
    }

    private static long digits(BigDecimal number) {
        return Math.max(number.precision() - Math.min(0L, number.scale()), number.scale());
    }
}
