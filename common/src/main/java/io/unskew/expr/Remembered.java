package io.unskew.expr;

import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a text argument, such as a pattern, compiles to. It is compiled again only when a row has other text. */
final class Remembered<T> {
    private final Function<String, T> compile;
    private byte[] text = {};
    private @Nullable T compiled;

    Remembered(Function<String, T> compile) {
        this.compile = compile;
    }

    T of(Row row, int argument) {
        if (compiled == null
                || !Arrays.equals(text, 0, text.length, row.data(argument), row.from(argument), row.to(argument))) {
            compiled = compile.apply(row.string(argument));
            text = row.bytes(argument);
        }
        return compiled;
    }
}
