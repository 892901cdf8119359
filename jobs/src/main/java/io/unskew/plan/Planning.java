package io.unskew.plan;

import io.unskew.data.Type;
import io.unskew.expr.Casts;
import io.unskew.expr.Expr;
import io.unskew.expr.Exprs;
import io.unskew.shuffle.Forecast;
import io.unskew.shuffle.HashBuckets;
import io.unskew.shuffle.KeySample;
import io.unskew.shuffle.Load;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What every part of the planner works with. */
record Planning(Tuning tuning, Resources resources, Sizes sizes, Probe probe) {
    /** Returns the user's hot keys that have this many columns. */
    List<List<Expr.Literal>> hotKeys(int columns) {
        return tuning.hotKeys().stream().filter(key -> key.size() == columns).toList();
    }

    static List<@Nullable Object> values(List<Expr.Literal> key, List<Type> types) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            values.add(
                    Exprs.fold(Casts.cast(key.get(i), types.get(i))) instanceof Expr.Literal literal
                            ? literal.value()
                            : null);
        }
        return values;
    }

    /** Predicts a shuffle in which every key stays whole. */
    static Forecast forecast(KeySample sample, HashBuckets buckets, int reducers, int slices) {
        Load load = Load.of(sample, reducers);
        List<Forecast.HotKey> hot = Arrays.stream(sample.keysAbove(sample.allRows() / reducers / 4))
                .mapToObj(key -> new Forecast.HotKey(
                        sample.sql(key), 0, sample.keyRows(key), sample.keyRows(key) / sample.allRows(), slices))
                .toList();
        return new Forecast(
                buckets.share(load, reducers),
                HashBuckets.plain(reducers, reducers).share(load, reducers),
                hot);
    }
}
