package io.unskew.commit;

import io.unskew.data.UnskewException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/**
 * What one swap does to a table, as its journal records it. Paths are relative to the table's root.
 *
 * @param removed files that leave
 * @param added files that arrive, with their lengths
 * @param folders folders that arrive, each after its parent
 */
record Changes(List<String> removed, Map<String, Long> added, List<String> folders) {
    private static final String VERSION = "unskew-journal 1\n";
    private static final String END = "end\n";

    String toText() {
        StringBuilder text = new StringBuilder(VERSION);
        removed.forEach(path -> line(text.append("remove"), path));
        folders.forEach(path -> line(text.append("folder"), path));
        added.forEach((path, length) -> line(text.append("add ").append(length), path));
        return text.append(END).toString();
    }

    private static void line(StringBuilder text, String path) {
        text.append(' ').append(path.replace("%", "%25").replace("\n", "%0A").replace("\r", "%0D"));
        text.append('\n');
    }

    /** A journal that was cut short describes no change, since nothing moves before it is synced. */
    static Changes parse(String text, Path journal) {
        Changes changes = new Changes(new ArrayList<>(), new LinkedHashMap<>(), new ArrayList<>());
        if (!text.startsWith(VERSION) && !VERSION.startsWith(text)) {
            throw new UnskewException(journal + " is damaged, or was written by a later version of Unskew."
                    + " Run that version on the table to restore it.");
        }
        if (!text.endsWith("\n" + END)) {
            return changes;
        }
        for (String line : text.substring(VERSION.length(), text.length() - END.length())
                .lines()
                .toList()) {
            try {
                changes.read(line);
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new UnskewException(journal + " is damaged at '" + line + "'. See docs/output.md.", e);
            }
        }
        return changes;
    }

    private void read(String line) {
        String[] words = line.split(" ", line.startsWith("add ") ? 3 : 2);
        switch (words[0]) {
            case "remove" -> removed.add(path(words[1]));
            case "folder" -> folders.add(path(words[1]));
            case "add" -> added.put(path(words[2]), Long.parseLong(words[1]));
            default -> throw new IllegalArgumentException(words[0]);
        }
    }

    private static String path(String escaped) {
        String path = URLDecoder.decode(escaped.replace("+", "%2B"), StandardCharsets.UTF_8);
        for (String name : path.split("/", -1)) {
            if (name.isEmpty() || name.equals(".") || name.equals("..")) {
                throw new IllegalArgumentException("not below the table's root");
            }
        }
        return path;
    }
}
