package io.unskew.table.orc;

import io.unskew.table.columnar.ColumnRange;
import io.unskew.table.columnar.HybridCalendar;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.orc.BooleanColumnStatistics;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.DateColumnStatistics;
import org.apache.orc.DecimalColumnStatistics;
import org.apache.orc.DoubleColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.OrcFile.WriterVersion;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.StripeStatistics;
import org.apache.orc.TimestampColumnStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ColumnStatisticsImpl;
import org.jspecify.annotations.Nullable;

/** Reads a stripe's statistics, leaving out those that its writer's version is known to get wrong. */
final class StripeRanges {
    private StripeRanges() {}

    static ColumnRange of(TypeDescription type, StripeStatistics stripe, WriterVersion version) {
        ColumnStatistics statistics = ColumnStatisticsImpl.deserialize(type, stripe.getColumn(type.getId()));
        boolean nulls = statistics.hasNull();
        if (statistics.getNumberOfValues() == 0) {
            return stripe.getColumn(type.getId()).hasNumberOfValues() ? ColumnRange.ONLY_NULLS : ColumnRange.UNKNOWN;
        }
        if (!version.includes(WriterVersion.HIVE_8732)) {
            return ColumnRange.unbounded(nulls);
        }
        return switch (statistics) {
            case BooleanColumnStatistics truths ->
                new ColumnRange(truths.getFalseCount() == 0, truths.getTrueCount() > 0, nulls, true);
            case IntegerColumnStatistics whole
            when whole.getMinimum() <= whole.getMaximum() ->
                new ColumnRange(whole.getMinimum(), whole.getMaximum(), nulls, true);
            case DoubleColumnStatistics real
            when real.getMinimum() <= real.getMaximum() && Double.isFinite(real.getSum()) ->
                new ColumnRange(real.getMinimum(), real.getMaximum(), nulls, true);
            case DecimalColumnStatistics decimals
            when version.includes(WriterVersion.ORC_517) && decimals.getMinimum() != null ->
                new ColumnRange(
                        decimals.getMinimum().bigDecimalValue(),
                        decimals.getMaximum().bigDecimalValue(),
                        nulls,
                        true);
            case StringColumnStatistics strings ->
                new ColumnRange(bytes(strings.getLowerBound()), bytes(strings.getUpperBound()), nulls, true);
            case DateColumnStatistics dates
            when dates.getMinimumLocalDate() != null && dates.getMinimumDayOfEpoch() >= HybridCalendar.CHANGE ->
                new ColumnRange(dates.getMinimumLocalDate(), dates.getMaximumLocalDate(), nulls, true);
            // Writers differ on the zone and the precision of these bounds, by less than a day.
            case TimestampColumnStatistics times
            when times.getMinimumUTC() != null && times.getMinimumUTC().getTime() > 0 ->
                new ColumnRange(
                        LocalDateTime.ofInstant(times.getMinimumUTC().toInstant(), ZoneOffset.UTC)
                                .minusDays(1),
                        LocalDateTime.ofInstant(times.getMaximumUTC().toInstant(), ZoneOffset.UTC)
                                .plusDays(1),
                        nulls,
                        true);
            default -> ColumnRange.unbounded(nulls);
        };
    }

    /** A bound that was not valid UTF-8 has lost its bytes. */
    private static byte @Nullable [] bytes(@Nullable String bound) {
        return bound == null || bound.indexOf(0xFFFD) >= 0 ? null : bound.getBytes(StandardCharsets.UTF_8);
    }
}
