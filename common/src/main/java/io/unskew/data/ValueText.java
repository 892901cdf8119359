package io.unskew.data;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Single values to and from the text of a field, for cold paths. Values are boxed as in {@link Values}. */
public final class ValueText {
    private ValueText() {}

    /** Returns null for a misfit, and for a blank where the type is no string. */
    public static @Nullable Object parse(Type type, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        ColumnBuilder builder = new ColumnBuilder(type, 1);
        return ValueParser.of(type).parse(bytes, 0, bytes.length, builder)
                ? Values.get(type, builder.build(), 0)
                : null;
    }

    public static String print(Type type, Object value) {
        return ValuePrinter.of(type).print(Values.repeat(type, value, 1), 1).stringAt(0);
    }
}
