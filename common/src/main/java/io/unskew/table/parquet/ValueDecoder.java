package io.unskew.table.parquet;

import io.unskew.data.Column;

/** The values of one page that are not null, in order, as {@link Leaf.Physical} holds them. */
interface ValueDecoder {
    Column read(int count);
}
