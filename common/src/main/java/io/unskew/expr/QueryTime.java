package io.unskew.expr;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The moment that {@code current_timestamp} names, and the zone in which seconds since 1970 become clock times. Both
 * are written into a call when it is bound, so every task sees the same, whatever its machine's clock and zone.
 */
public record QueryTime(Instant now, ZoneId zone) {
    private static final ScopedValue<QueryTime> CURRENT = ScopedValue.newInstance();

    /** Returns the time of the enclosing {@link #during}; outside any, this moment in UTC. */
    public static QueryTime current() {
        return CURRENT.orElse(new QueryTime(Instant.now().truncatedTo(ChronoUnit.MILLIS), ZoneOffset.UTC));
    }

    public QueryTime in(ZoneId other) {
        return new QueryTime(now, other);
    }

    /** Does work whose expressions are all bound at this time. */
    public <T extends @Nullable Object, X extends Throwable> T during(ScopedValue.CallableOp<T, X> work) throws X {
        return ScopedValue.where(CURRENT, this).call(work);
    }
}
