package io.unskew.cli;

import io.unskew.report.Printable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A command line to be pasted into a shell, which must hand back each word as it was. */
final class ShellLine {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+:,./-][\\w@%+=:,./-]*");

    private ShellLine() {}

    static String of(List<String> words) {
        return words.stream().map(ShellLine::quoted).collect(Collectors.joining(" "));
    }

    private static String quoted(String word) {
        if (PLAIN.matcher(word).matches()) {
            return word;
        }
        if (Printable.line(word).equals(word)) {
            return "'" + word.replace("'", "'\\''") + "'";
        }
        // A terminal must not get the character itself, so the shell is to make it from its bytes.
        StringBuilder escaped = new StringBuilder("$'");
        for (byte next : word.getBytes(StandardCharsets.UTF_8)) {
            boolean plain = next >= ' ' && next < 127 && "'\\!".indexOf(next) < 0;
            escaped.append(plain ? Character.toString(next) : "\\%03o".formatted(next & 0xff));
        }
        return escaped.append('\'').toString();
    }
}
