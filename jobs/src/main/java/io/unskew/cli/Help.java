package io.unskew.cli;

import java.util.ArrayList;
import java.util.List;

/** The text of {@code --help}. */
final class Help {
    private static final int WIDTH = 100;
    private static final int OPTION_WIDTH = 30;
    private static final int COMMAND_WIDTH = 14;

    private Help() {}

    static List<String> overview() {
        List<String> lines = new ArrayList<>();
        lines.add("Usage: unskew COMMAND [ARGUMENT...]");
        lines.add("");
        lines.add("Commands:");
        Commands.ALL.forEach(command -> entry(command.name(), COMMAND_WIDTH, command.summary(), lines));
        lines.add("");
        lines.add("unskew COMMAND --help gives examples and options.");
        lines.add("Hadoop's generic options (-D KEY=VALUE, -conf FILE, -fs URI) go before or after the command.");
        return lines;
    }

    static List<String> of(Command command) {
        List<String> lines = new ArrayList<>();
        lines.add("Examples:");
        command.examples().forEach(example -> lines.add("  " + example));
        lines.add("");
        lines.add(("Usage: unskew " + command.name() + " " + command.usage()).strip());
        lines.add(command.summary() + ".");
        if (command.usage().contains("TABLE")) {
            lines.add("A TABLE is [ALIAS=]SOURCE: a declared table, or a file, folder, glob or URI.");
        }
        List<Flag> flags = Flags.all(command.flags(), Flags.GENERAL);
        for (Flag.Section section : Flag.Section.values()) {
            List<Flag> listed =
                    flags.stream().filter(flag -> flag.section() == section).toList();
            if (!listed.isEmpty()) {
                lines.add("");
                lines.add(section.heading + ":");
                listed.forEach(flag -> option(flag, lines));
            }
        }
        return lines;
    }

    private static void option(Flag flag, List<String> lines) {
        String typed = String.join(", ", flag.spellings()) + " " + flag.valueName();
        String choices = flag.choices().isEmpty() ? "" : String.join(" | ", flag.choices()) + "; ";
        entry(typed, OPTION_WIDTH, choices + flag.help(), lines);
    }

    private static void entry(String term, int indent, String text, List<String> lines) {
        StringBuilder line = new StringBuilder("  " + term);
        line.repeat(' ', Math.max(0, indent - 1 - line.length()));
        for (String word : text.split(" ", -1)) {
            if (line.length() + 1 + word.length() > WIDTH) {
                lines.add(line.toString());
                line = new StringBuilder().repeat(' ', indent - 1);
            }
            line.append(' ').append(word);
        }
        lines.add(line.toString());
    }
}
