package io.unskew.expr;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import io.unskew.expr.Expr.Call;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Arrays;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions that write values for people, or pick a part out of JSON or a URL. */
final class FormatFunctions {
    private static final Pattern HUGE_WIDTH = Pattern.compile("%[-#+ ,(<$.\\d]{0,20}\\d{7}");
    /** The most places that {@link DecimalFormat} prints. */
    private static final int MOST_PLACES = 340;
    /** The parts of RFC 3986's own expression, with the authority taken apart. It takes what {@code URI} would refuse. */
    private static final Pattern URL_PARTS = Pattern.compile(
            "(?<PROTOCOL>[A-Za-z][A-Za-z0-9+.-]*+):(?://(?<AUTHORITY>(?:(?<USERINFO>[^/?#@]*+)@)?(?<HOST>\\[[^\\]/?#]*+]|[^/?#:]*+)(?::\\d*+)?)(?=[/?#]|\\z)|(?!//))"
                    + "(?<FILE>(?<PATH>[^?#]*+)(?:\\?(?<QUERY>[^#]*+))?)(?:#(?<REF>.*+))?",
            Pattern.DOTALL);

    private FormatFunctions() {}

    static void define(Family family) {
        family.nullAware(
                "printf(string format, value?...) -> string",
                "The values in a format of Java's Formatter.",
                null,
                FormatFunctions::printf);
        family.stateful(
                "format_number(number, places) -> string",
                "The number with commas between thousands and that many places, or in a pattern such as '#.00'.",
                (name, it) -> new Call(
                        name,
                        List.of(Arithmetic.number(name, it.getFirst()), formatPattern(it.getLast())),
                        Type.STRING),
                () -> {
                    Remembered<DecimalFormat> format = new Remembered<>(FormatFunctions::decimalFormat);
                    return row -> row.give(format.of(row, 1).format(row.boxed(0)));
                });
        family.stateful(
                "get_json_object(string json, string path) -> string",
                "The part of a JSON text at a path such as '$.a.b[0]'; null if there is none.",
                null,
                () -> {
                    Remembered<JsonPath> path = new Remembered<>(JsonPath::new);
                    return row -> row.give(path.of(row, 1).find(row.string(0)));
                });
        family.rows(
                "parse_url(string url, string part, string key?) -> string",
                "The HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO; with a key, its value in the QUERY.",
                FormatFunctions::parseUrl);
        for (Type type : List.of(
                Type.BOOLEAN,
                Type.TINYINT,
                Type.SMALLINT,
                Type.INT,
                Type.BIGINT,
                Type.FLOAT,
                Type.DOUBLE,
                Type.STRING,
                Type.BINARY,
                Type.DATE,
                Type.TIMESTAMP)) {
            family.rewritten(
                    type + "(value) -> " + type, "Short for CAST.", (_, it) -> Casts.cast(it.getFirst(), type));
        }
    }

    private static void printf(Row row) {
        if (row.isNull(0)) {
            return;
        }
        String format = row.string(0);
        if (HUGE_WIDTH.matcher(format).find()) {
            throw new UnskewException("printf takes widths of up to six digits");
        }
        @Nullable Object[] values = new Object[row.count() - 1];
        for (int i = 0; i < values.length; i++) {
            Type type = row.type(i + 1);
            Object value = row.boxed(i + 1);
            values[i] = switch (value) {
                case null -> null;
                case String _, byte[] _ -> row.string(i + 1);
                case Long number when !type.equals(Type.BIGINT) -> Integer.valueOf(number.intValue());
                case Double number when type.equals(Type.FLOAT) -> Float.valueOf(number.floatValue());
                default -> Casts.isTime(type) ? ValueText.print(type, value) : value;
            };
        }
        try {
            row.give(String.format(Locale.US, format, values));
        } catch (IllegalFormatException e) {
            throw new UnskewException(
                    "printf's format %s does not suit its values: %s".formatted(SqlText.quote(format), e.getMessage()),
                    e);
        }
    }

    private static Expr formatPattern(Expr places) {
        if (places.type().isText()) {
            return places;
        }
        Expr zeros = Functions.call(
                "repeat",
                new Expr.Literal("0", Type.STRING),
                Functions.call("least", places, new Expr.Literal((long) MOST_PLACES, Type.INT)));
        return Functions.call(
                "rtrim",
                Functions.call("concat", new Expr.Literal("#,##0.", Type.STRING), zeros),
                new Expr.Literal(".", Type.STRING));
    }

    private static DecimalFormat decimalFormat(String pattern) {
        try {
            return new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.US));
        } catch (IllegalArgumentException e) {
            throw new UnskewException(
                    SqlText.quote(pattern) + " is no pattern for format_number: use one such as '#,##0.00'", e);
        }
    }

    private static void parseUrl(Row row) {
        Matcher url = URL_PARTS.matcher(row.string(0).strip());
        String part = row.string(1);
        String value = url.matches() && URL_PARTS.namedGroups().containsKey(part) ? url.group(part) : null;
        if (row.count() == 2) {
            row.give(value != null && part.equals("PROTOCOL") ? value.toLowerCase(Locale.ROOT) : value);
        } else if (value != null && part.equals("QUERY")) {
            String prefix = row.string(2) + "=";
            Arrays.stream(value.split("&", -1))
                    .filter(pair -> pair.startsWith(prefix))
                    .findFirst()
                    .ifPresent(pair -> row.give(pair.substring(prefix.length())));
        }
    }
}
