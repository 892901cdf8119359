package io.unskew.expr;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr.Call;
import io.unskew.expr.Expr.Literal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BiConsumer;

/** Functions that need the present moment, a zone or a pattern. The {@link QueryTime}'s zone is their last argument. */
final class ClockFunctions {
    private static final Literal USUAL_PATTERN = new Literal("yyyy-MM-dd HH:mm:ss", Type.STRING);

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
        zoned(
                family,
                "unix_seconds_in(timestamp time, string zone) -> bigint",
                "",
                (row, zone) -> row.give(instant(row.seconds(0), zone)));
        zoned(
                family,
                "from_utc_timestamp(timestamp time, string zone) -> timestamp",
                "A UTC time as the clock time in a zone.",
                (row, zone) -> row.giveTime(clock(row.seconds(0), zone), row.nanos(0)));
        zoned(
                family,
                "to_utc_timestamp(timestamp time, string zone) -> timestamp",
                "A zone's clock time as a UTC time.",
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
        return Casts.isTime(arguments.getFirst().type())
                ? Functions.call("unix_seconds_in", arguments.getFirst(), zone())
                : Functions.call("parse_unix_timestamp", arguments);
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

    private static void zoned(Family family, String signature, String summary, BiConsumer<Row, ZoneId> body) {
        family.stateful(signature, summary, null, () -> {
            Remembered<ZoneId> zone = new Remembered<>(ClockFunctions::zoneNamed);
            return row -> body.accept(row, zone.of(row, 1));
        });
    }

    /** Hive takes a zone that it does not know for UTC, which silently shifts every time. */
    private static ZoneId zoneNamed(String name) {
        try {
            return ZoneId.of(name.replaceFirst("^(GMT[+-])(\\d:)", "$10$2"), ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw new UnskewException(
                    "%s is no time zone: use a name such as 'Asia/Shanghai' or 'GMT+8'".formatted(SqlText.quote(name)),
                    e);
        }
    }
}
