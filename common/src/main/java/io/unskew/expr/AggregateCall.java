package io.unskew.expr;

import io.unskew.data.Type;
import java.io.Serializable;
import java.util.List;

/**
 * A typed call of an aggregate function. {@code count(*)} has no arguments. A percentile's second argument is a
 * double literal, and a median is the percentile at 0.5.
 */
public record AggregateCall(Kind kind, List<Expr> arguments, boolean distinct, Type type) implements Serializable {
    public enum Kind {
        COUNT,
        SUM,
        AVG,
        MIN,
        MAX,
        VAR_POP,
        VAR_SAMP,
        STDDEV_POP,
        STDDEV_SAMP,
        PERCENTILE,
        APPROX_COUNT_DISTINCT
    }

    public AggregateCall {
        arguments = List.copyOf(arguments);
    }

    public AggregateCall with(List<Expr> others) {
        return new AggregateCall(kind, others, distinct, type);
    }
}
