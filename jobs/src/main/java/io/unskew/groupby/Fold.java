package io.unskew.groupby;

import io.unskew.data.Type;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;

/** A way to merge two states into one. Every aggregate is a few of these, between a lift and a final step. */
record Fold(Kind kind, Type type) implements Serializable {
    enum Kind {
        COUNT,
        EXACT_SUM,
        FLOATING_SUM,
        MIN,
        MAX,
        MOMENTS,
        SKETCH
    }

    static final Fold COUNT = new Fold(Kind.COUNT, Type.BIGINT);
    /** In 128 bits, so that whether a sum overflows does not depend on the order of its terms. */
    static final Fold EXACT_SUM = new Fold(Kind.EXACT_SUM, Type.decimal(Type.MAX_PRECISION, 0));

    static final Fold FLOATING_SUM = new Fold(Kind.FLOATING_SUM, Type.DOUBLE);
    static final Fold MOMENTS = new Fold(Kind.MOMENTS, Type.DOUBLE);
    static final Fold SKETCH = new Fold(Kind.SKETCH, Type.BINARY);

    static List<Type> types(List<Fold> folds) {
        return folds.stream()
                .flatMap(fold -> Collections.nCopies(fold.width(), fold.type).stream())
                .toList();
    }

    /** How many columns its state has. */
    int width() {
        return kind == Kind.MOMENTS ? 3 : 1;
    }

    Accumulator open() {
        return switch (kind) {
            case COUNT -> new Sums.Counts();
            case EXACT_SUM -> new Sums.Exact();
            case FLOATING_SUM -> new Sums.Floating();
            case MIN, MAX -> Extremes.of(type, kind == Kind.MAX);
            case MOMENTS -> new Moments();
            case SKETCH -> new Sketches();
        };
    }
}
