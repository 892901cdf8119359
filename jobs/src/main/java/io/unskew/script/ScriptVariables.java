package io.unskew.script;

import io.unskew.sql.Fragment;
import io.unskew.sql.Variables;
import java.util.HashMap;
import java.util.Map;

/**
 * The variables as a script changes them. As in Hive, {@code hivevar:} and {@code hiveconf:} are separate, and a bare
 * name means the variable if there is one.
 */
final class ScriptVariables {
    private static final String VARIABLE = "hivevar:";

    private final Map<String, String> values = new HashMap<>();

    ScriptVariables(Map<String, String> defines) {
        values.putAll(defines);
        defines.forEach((name, value) -> values.put(VARIABLE + name, value));
    }

    /** Fills in a statement, and remembers what it sets. */
    Fragment fill(Fragment statement) {
        if (!statement.isSetting()) {
            return statement.with(Variables.substitute(statement.text(), values));
        }
        Fragment filled = statement.with(Variables.expand(statement.text(), values));
        Setting setting = Setting.of(filled);
        String key = setting.key();
        String value = setting.value();
        if (value != null) {
            if (key.startsWith(VARIABLE)) {
                values.put(key, value);
                values.put(key.substring(VARIABLE.length()), value);
            } else {
                values.put("hiveconf:" + key, value);
                if (!values.containsKey(VARIABLE + key)) {
                    values.put(key, value);
                }
            }
        }
        return filled;
    }
}
