package io.unskew.expr;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr.Call;
import io.unskew.expr.Expr.Literal;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Functions that need the present moment, a zone or a pattern. The {@link QueryTime}'s zone is their last argument. */
final class ClockFunctions {
    private static final Literal USUAL_PATTERN = new Literal("yyyy-MM-dd HH:mm:ss", Type.STRING);

    /** What {@code unix_timestamp} reads when it is given no pattern. */
    private static final Literal ANY_FULL_TIME =
            new Literal("uuuu-MM-dd['T'][' ']HH:mm:ss[.[SSSSSSSSS][SSSSSS][SSS][SS][S]][' '][VV]", Type.STRING);

    private ClockFunctions() {}

    static void define(Family family) {
        family.rewritten("current_timestamp() -> timestamp", "When the run began.", (_, _) -> now());
        family.rewritten(
                "current_date() -> date", "The day on which the run began.", (_, _) -> Casts.cast(now(), Type.DATE));
        patterned(
                family,
                "from_unixtime(bigint seconds, string pattern?) -> string",
                "Seconds since 1970 as text.",
                Type.STRING,
                (row, pattern, zone) -> pattern.print(row, row.integer(0), 0, zone));
        patterned(
                family,
                "date_format(timestamp time, string pattern) -> string",
                "A time as text, in a pattern such as 'yyyyMMdd'.",
                Type.STRING,
                (row, pattern, zone) -> pattern.print(row, instant(row.seconds(0), zone), row.nanos(0), zone));
        patterned(
                family,
                "parse_unix_timestamp(string text, string pattern?) -> bigint",
                "",
                Type.BIGINT,
                (row, pattern, zone) -> pattern.parse(row.string(0), zone).ifPresent(row::give));
        family.rewritten(
                "unix_timestamp(time?, string pattern?) -> bigint",
                "The seconds since 1970 of a time, of text in a pattern, or of now.",
                ClockFunctions::bindUnixTimestamp);
        family.alias("unix_timestamp", "to_unix_timestamp");
        family.expanded("unix_seconds_of_text(text, zone)", "", ClockFunctions::secondsOfText);
        zoned(
                family,
                "unix_seconds_in(timestamp time, string zone) -> bigint",
                "",
                null,
                (row, zone) -> row.give(instant(row.seconds(0), zone)));
        zoned(
                family,
                "from_utc_timestamp(time, string zone) -> timestamp",
                "A UTC time as the clock time in a zone.",
                ClockFunctions::bindShift,
                (row, zone) -> row.giveTime(clock(row.seconds(0), zone), row.nanos(0)));
        zoned(
                family,
                "to_utc_timestamp(time, string zone) -> timestamp",
                "A zone's clock time as a UTC time.",
                ClockFunctions::bindShift,
                (row, zone) -> row.giveTime(instant(row.seconds(0), zone), row.nanos(0)));
    }

    /** Returns the seconds since 1970 at which a zone's clocks show a time. */
    static long instant(long clock, ZoneId zone) {
        return zone instanceof ZoneOffset offset
                ? clock - offset.getTotalSeconds()
                : LocalDateTime.ofEpochSecond(clock, 0, ZoneOffset.UTC)
                        .atZone(zone)
                        .toEpochSecond();
    }

    static long clock(long instant, ZoneId zone) {
        return instant
                + (zone instanceof ZoneOffset offset
                                ? offset
                                : zone.getRules().getOffset(Instant.ofEpochSecond(instant)))
                        .getTotalSeconds();
    }

    private static Literal now() {
        QueryTime time = QueryTime.current();
        return new Literal(LocalDateTime.ofInstant(time.now(), time.zone()), Type.TIMESTAMP);
    }

    private static Literal zone() {
        return new Literal(QueryTime.current().zone().getId(), Type.STRING);
    }

    private static Expr bindUnixTimestamp(String name, List<Expr> arguments) {
        if (arguments.isEmpty()) {
            return new Literal(QueryTime.current().now().getEpochSecond(), Type.BIGINT);
        }
        Expr time = arguments.getFirst();
        if (Casts.isTime(time.type())) {
            return Functions.call("unix_seconds_in", time, zone());
        }
        if (arguments.size() > 1) {
            return Functions.call("parse_unix_timestamp", arguments);
        }
        return Functions.call("unix_seconds_of_text", Casts.cast(time, Type.STRING), zone());
    }

    /** Text in the usual form takes the fast way, through CAST. */
    private static Expr secondsOfText(List<Expr> arguments) {
        Expr text = arguments.getFirst();
        Expr usual = Functions.call("like", text, new Literal("____-__-__ __:__:__", Type.STRING));
        Expr fast =
                Functions.call("if", usual, Functions.call("unix_seconds_in", arguments), new Literal(null, Type.VOID));
        return Functions.call(
                "coalesce",
                fast,
                new Call("parse_unix_timestamp", List.of(text, ANY_FULL_TIME, arguments.getLast()), Type.BIGINT));
    }

    /** Hive reads an integer as milliseconds since 1970, and any other number as seconds. */
    private static Expr bindShift(String name, List<Expr> arguments) {
        Expr time = arguments.getFirst();
        if (time.type().isNumeric()) {
            Expr seconds = time.type().isInteger()
                    ? Functions.call("*", time, new Literal(new BigDecimal("0.001"), Type.decimal(3, 3)))
                    : time;
            time = Functions.call("plus_seconds", new Literal(LocalDate.EPOCH, Type.DATE), seconds);
        }
        return new Call(name, List.of(Casts.cast(time, Type.TIMESTAMP), arguments.getLast()), Type.TIMESTAMP);
    }

    private interface Patterned {
        void apply(Row row, TimePattern pattern, ZoneId zone);
    }

    private static void patterned(Family family, String signature, String summary, Type type, Patterned body) {
        Definition.Binder binder = (name, arguments) -> {
            Expr pattern = arguments.size() > 1 ? arguments.getLast() : USUAL_PATTERN;
            if (pattern instanceof Literal literal && literal.value() instanceof String text) {
                TimePattern.formatter(text);
            }
            return new Call(name, List.of(arguments.getFirst(), pattern, zone()), type);
        };
        family.stateful(signature, summary, binder, () -> {
            Remembered<TimePattern> pattern = new Remembered<>(TimePattern::new);
            Remembered<ZoneId> zone = new Remembered<>(ClockFunctions::zoneNamed);
            return row -> body.apply(row, pattern.of(row, 1), zone.of(row, 2));
        });
    }

    private static void zoned(
            Family family,
            String signature,
            String summary,
            Definition.@Nullable Binder binder,
            BiConsumer<Row, ZoneId> body) {
        family.stateful(signature, summary, binder, () -> {
            Remembered<ZoneId> zone = new Remembered<>(ClockFunctions::zoneNamed);
            return row -> body.accept(row, zone.of(row, 1));
        });
    }

    private static ZoneId zoneNamed(String name) {
        try {
            return ZoneId.of(name, ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw new UnskewException(
                    "%s is no time zone: use a name such as 'Asia/Shanghai' or 'GMT+8'".formatted(SqlText.quote(name)),
                    e);
        }
    }
}
