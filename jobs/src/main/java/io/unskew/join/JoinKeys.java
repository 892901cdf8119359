package io.unskew.join;

import io.unskew.data.Batch;
import io.unskew.data.KeyEncoder;
import io.unskew.data.Keys;
import io.unskew.data.Workspace;
import io.unskew.expr.Expr;
import io.unskew.expr.Projection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes and hashes one side's keys. */
final class JoinKeys {
    private final Projection projection;
    private final KeyEncoder encoder;
    private final List<Integer> strict;

    /** @param unmatchable marks the rows with a null where {@code =} compares, if there are any */
    record Of(Keys keys, boolean @Nullable [] unmatchable) {}

    JoinKeys(List<Expr> keys, List<Integer> strict, Workspace workspace) {
        projection = new Projection(keys, workspace);
        encoder = new KeyEncoder(Projection.types(keys));
        this.strict = strict;
    }

    Of of(Batch batch) {
        Batch columns = projection.apply(batch);
        return new Of(encoder.encode(columns), columns.select(strict).anyNull());
    }
}
