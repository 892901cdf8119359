package io.unskew.data;

import org.jspecify.annotations.Nullable;

/**
 * The keys of one batch, hashed. A key of one 64-bit column has no bytes: its hash is a bijection, and stands for it.
 *
 * @param bytes a string key itself or a packed key, valid until the encoder's next call
 * @param nulls the null keys, for a key of one column; several columns hold their nulls in their bytes
 */
public record Keys(long[] hashes, @Nullable BytesColumn bytes, boolean @Nullable [] nulls, int rows) {
    public boolean isNull(int row) {
        return nulls != null && nulls[row];
    }
}
