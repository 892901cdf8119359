package io.unskew.commit;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * Names published files. The run's id is in each name, so names never collide, an undo cannot remove another run's
 * file, and a reader with a stale listing fails instead of reading a new file by an old length.
 */
final class PartNames {
    private static final Pattern NUMBERED = Pattern.compile("part-(\\d{1,9})(?!\\d)");
    private static final int DIGITS = 5;

    private PartNames() {}

    /**
     * @param last the highest number in the folder, which sets the width so that names sort as numbers do
     * @param staged its name gives the extension, from the first dot on
     */
    static String of(int number, int last, String run, Path staged) {
        String digits = Integer.toString(number);
        int width = Math.max(DIGITS, Integer.toString(last).length());
        String name = staged.getName();
        int dot = name.indexOf('.');
        return new StringBuilder("part-")
                .repeat('0', Math.max(0, width - digits.length()))
                .append(digits)
                .append('-')
                .append(run)
                .append(dot < 0 ? "" : name.substring(dot))
                .toString();
    }

    /** The number that follows this file's, or 0 if it has none. */
    static int after(String name) {
        Matcher numbered = NUMBERED.matcher(name);
        return numbered.lookingAt() ? Integer.parseInt(numbered.group(1)) + 1 : 0;
    }
}
