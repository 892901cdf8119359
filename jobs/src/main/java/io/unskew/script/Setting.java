package io.unskew.script;

import io.unskew.data.UnskewException;
import io.unskew.sql.Fragment;
import org.jspecify.annotations.Nullable;

/**
 * A SET statement.
 *
 * @param key without {@code hiveconf:}
 * @param value null if the statement only asks for it
 */
record Setting(String key, @Nullable String value) {
    static Setting of(Fragment statement) {
        String text = statement.text().substring("set".length());
        int equals = text.indexOf('=');
        String key = (equals < 0 ? text : text.substring(0, equals)).strip().replaceFirst("^hiveconf:", "");
        String value = equals < 0 ? null : text.substring(equals + 1).strip().replace("\\;", ";");
        if ((key.isEmpty() && value != null) || key.chars().anyMatch(Character::isWhitespace)) {
            throw new UnskewException("expected SET name=value.");
        }
        return new Setting(key, value);
    }
}
