package io.unskew.table;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * How files hold rows. An option that is absent has the format's default, or is read off the file.
 *
 * @param options by the names that {@code --read} and {@code --write} take; values are plain, with no escapes left
 */
public record Storage(FormatKind format, Map<String, String> options) implements Serializable {
    public static final String DELIMITER = "delimiter";
    /** How many lines at the top of each file are not data. */
    public static final String HEADER = "header";
    /** How many lines at the end of each file are not data. */
    public static final String FOOTER = "footer";

    public static final String CHARSET = "charset";
    public static final String NULL = "null";
    public static final String ESCAPE = "escape";
    public static final String QUOTE = "quote";
    public static final String COMPRESSION = "compression";
    /** The zone of files that store instants and do not record their writer's zone. */
    public static final String TIME_ZONE = "time-zone";

    public Storage {
        options = Map.copyOf(options);
    }

    public static Storage of(FormatKind format) {
        return new Storage(format, Map.of());
    }

    public Optional<String> option(String name) {
        return Optional.ofNullable(options.get(name));
    }

    public Storage with(String name, String value) {
        Map<String, String> changed = new HashMap<>(options);
        changed.put(name, value);
        return new Storage(format, changed);
    }
}
