package io.unskew.groupby;

import io.unskew.data.Type;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** The shape of rows that aggregation takes and gives: key columns, then the state of each fold. */
record GroupRows(List<Type> keys, List<Fold> folds) implements Serializable {
    List<Type> types() {
        return Stream.concat(keys.stream(), Fold.types(folds).stream()).toList();
    }
}
