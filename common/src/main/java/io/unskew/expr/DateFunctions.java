package io.unskew.expr;

import io.unskew.data.Days;
import io.unskew.data.Int128;
import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.expr.Expr.Call;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;

/** The calendar: parts of dates and times, and arithmetic on them. No zone is involved. */
final class DateFunctions {
    private static final int MONTHS_BETWEEN_PLACES = 8;

    private DateFunctions() {}

    static Family define() {
        Family family = new Family();
        family.rewritten("to_date(date day) -> date", "The date of a timestamp or of text.", (_, it) -> it.getFirst());
        family.rows("year(date day) -> int", "The year.", row -> row.give(Days.year(split(row))));
        family.rows(
                "quarter(date day) -> int",
                "The quarter, from 1 to 4.",
                row -> row.give((Days.month(split(row)) + 2) / 3));
        family.rows("month(date day) -> int", "The month, from 1 to 12.", row -> row.give(Days.month(split(row))));
        family.rows("day(date day) -> int", "The day of the month.", row -> row.give(Days.day(split(row))));
        family.alias("day", "dayofmonth");
        family.rows(
                "dayofweek(date day) -> int",
                "From 1 for Sunday to 7 for Saturday.",
                row -> row.give(weekday(row.integer(0)) % 7 + 1));
        family.rows(
                "weekofyear(date day) -> int",
                "The ISO week.",
                row -> row.give(LocalDate.ofEpochDay(row.integer(0)).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)));
        family.rows(
                "hour(time) -> int", "The hour.", DateFunctions::ofTime, row -> row.give(secondOfDay(row, 0) / 3600));
        family.rows(
                "minute(time) -> int",
                "The minute.",
                DateFunctions::ofTime,
                row -> row.give(secondOfDay(row, 0) / 60 % 60));
        family.rows(
                "second(time) -> int",
                "The whole second.",
                DateFunctions::ofTime,
                row -> row.give(secondOfDay(row, 0) % 60));
        family.rows(
                "date_add(date day, int days) -> date",
                "The date some days later.",
                row -> row.give(checked(row, row.integer(0) + row.integer(1))));
        family.rows(
                "date_sub(date day, int days) -> date",
                "The date some days earlier.",
                row -> row.give(checked(row, row.integer(0) - row.integer(1))));
        family.rows(
                "datediff(date end, date start) -> int",
                "The days from start to end.",
                row -> row.give(row.integer(0) - row.integer(1)));
        family.rows(
                "months_between(timestamp end, timestamp start) -> double",
                "The months from start to end; a part of one counts in 31sts.",
                DateFunctions::monthsBetween);
        family.rows(
                "last_day(date day) -> string",
                "The last day of the month.",
                DateFunctions::asText,
                row -> row.give(monthsLater(row.integer(0), 0, true)));
        family.rows(
                "next_day(date day, string weekday) -> string",
                "The first later date on a weekday, such as 'MO' or 'Monday'.",
                DateFunctions::asText,
                DateFunctions::nextDay);
        family.rows(
                "add_months(day, int months, string pattern?) -> string",
                "The date some months later. A month's last day stays the last.",
                DateFunctions::bindAddMonths,
                DateFunctions::plusMonths);
        family.rows(
                "trunc(value, unit?)",
                "The first day of a date's 'MM', 'Q' or 'YYYY', as text; or a number with later digits dropped.",
                DateFunctions::bindTrunc,
                DateFunctions::trunc);
        family.rows("plus_months(time, int months)", "", DateFunctions::bindPlusMonths, DateFunctions::plusMonths);
        family.rows(
                "plus_seconds(timestamp time, seconds)",
                "",
                (name, it) -> new Call(
                        name, List.of(it.getFirst(), Casts.cast(it.getLast(), Type.decimal(27, 9))), Type.TIMESTAMP),
                DateFunctions::plusSeconds);
        family.expanded(
                "time_of_text(text)",
                "",
                it -> Functions.call(
                        "coalesce",
                        Casts.cast(it.getFirst(), Type.TIMESTAMP),
                        Casts.cast(
                                Functions.call("concat", new Expr.Literal("1970-01-01 ", Type.STRING), it.getFirst()),
                                Type.TIMESTAMP)));
        ClockFunctions.define(family);
        return family;
    }

    /** Hive gives these functions' dates as strings. */
    private static Expr asText(String name, List<Expr> arguments) {
        return Casts.cast(Folding.ofLiterals(new Call(name, arguments, Type.DATE)), Type.STRING);
    }

    /** Text may be a time of day alone. */
    private static Expr ofTime(String name, List<Expr> arguments) {
        Expr time = arguments.getFirst();
        return new Call(
                name,
                List.of(time.type().isText() ? Functions.call("time_of_text", time) : Casts.cast(time, Type.TIMESTAMP)),
                Type.INT);
    }

    private static Expr bindAddMonths(String name, List<Expr> arguments) {
        if (arguments.size() == 2) {
            return asText(name, List.of(Casts.cast(arguments.getFirst(), Type.DATE), arguments.getLast()));
        }
        Expr later = Folding.ofLiterals(bindPlusMonths(name, arguments.subList(0, 2)));
        return Functions.call("date_format", later, arguments.getLast());
    }

    private static long split(Row row) {
        return Days.split(row.integer(0));
    }

    private static long secondOfDay(Row row, int argument) {
        return Math.floorMod(row.seconds(argument), Days.SECONDS);
    }

    /** From 1 for Monday; 1970 began on a Thursday. */
    private static int weekday(long day) {
        return Math.floorMod(day + 3, 7) + 1;
    }

    /** Keeps the day, and the distance between any two, within an int. */
    private static long checked(Row row, long day) {
        if (Math.abs(day) > Integer.MAX_VALUE / 2) {
            throw new UnskewException(
                    row.call().function() + " gives a date that is millions of years away, which is out of range");
        }
        return day;
    }

    private static long monthsLater(long day, long months, boolean lastOfMonth) {
        long date = Days.split(day);
        long later = Days.year(date) * 12L + Days.month(date) - 1 + months;
        int year = (int) Math.floorDiv(later, 12);
        int month = Math.floorMod(later, 12) + 1;
        return Days.of(year, month, Math.min(lastOfMonth ? 31 : Days.day(date), Days.inMonth(year, month)));
    }

    private static void monthsBetween(Row row) {
        long endDay = Math.floorDiv(row.seconds(0), Days.SECONDS);
        long startDay = Math.floorDiv(row.seconds(1), Days.SECONDS);
        long end = Days.split(endDay);
        long start = Days.split(startDay);
        double months = (Days.year(end) - Days.year(start)) * 12.0 + Days.month(end) - Days.month(start);
        if (Days.day(end) != Days.day(start)
                && !(endDay == monthsLater(endDay, 0, true) && startDay == monthsLater(startDay, 0, true))) {
            long seconds = (Days.day(end) - Days.day(start)) * Days.SECONDS + secondOfDay(row, 0) - secondOfDay(row, 1);
            months += seconds / (31.0 * Days.SECONDS);
        }
        row.giveReal(BigDecimal.valueOf(months)
                .setScale(MONTHS_BETWEEN_PLACES, RoundingMode.HALF_UP)
                .doubleValue());
    }

    private static void nextDay(Row row) {
        String name = row.string(1).toUpperCase(Locale.ROOT);
        for (DayOfWeek day : DayOfWeek.values()) {
            if (day.name().equals(name)
                    || ((name.length() == 2 || name.length() == 3) && day.name().startsWith(name))) {
                row.give(row.integer(0) + Math.floorMod(day.getValue() - weekday(row.integer(0)) - 1, 7) + 1);
            }
        }
    }

    private static Expr bindTrunc(String name, List<Expr> arguments) {
        if (arguments.getFirst().type().isNumeric() || arguments.size() == 1) {
            return Functions.call("truncate", arguments);
        }
        return asText(
                name,
                List.of(Casts.cast(arguments.getFirst(), Type.DATE), Casts.cast(arguments.getLast(), Type.STRING)));
    }

    private static void trunc(Row row) {
        long date = split(row);
        int month = switch (row.string(1)) {
            case "MONTH", "MON", "MM" -> Days.month(date);
            case "QUARTER", "Q" -> (Days.month(date) - 1) / 3 * 3 + 1;
            case "YEAR", "YYYY", "YY" -> 1;
            default -> 0;
        };
        if (month > 0) {
            row.give(Days.of(Days.year(date), month, 1));
        }
    }

    private static Expr bindPlusMonths(String name, List<Expr> arguments) {
        Type type = arguments.getFirst().type().equals(Type.DATE) ? Type.DATE : Type.TIMESTAMP;
        return new Call(name, List.of(Casts.cast(arguments.getFirst(), type), arguments.getLast()), type);
    }

    private static void plusMonths(Row row) {
        boolean date = row.type(0).kind() == Type.Kind.DATE;
        long day = date ? row.integer(0) : Math.floorDiv(row.seconds(0), Days.SECONDS);
        // An INTERVAL keeps the day's number, and only add_months keeps a month's end.
        boolean last = row.call().function().equals("add_months") && day == monthsLater(day, 0, true);
        long later = checked(row, monthsLater(day, row.integer(1), last));
        if (date) {
            row.give(later);
        } else {
            row.giveTime(later * Days.SECONDS + secondOfDay(row, 0), row.nanos(0));
        }
    }

    private static void plusSeconds(Row row) {
        Int128 sum = row.unscaled(1);
        sum.add(0, row.nanos(0));
        long nanos = sum.low();
        sum.scaleDown(9, RoundingMode.FLOOR);
        long seconds = row.seconds(0) + sum.low();
        checked(row, seconds / Days.SECONDS);
        row.giveTime(seconds, nanos - sum.low() * Int128.tenTo(9));
    }
}
