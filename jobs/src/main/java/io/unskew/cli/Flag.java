package io.unskew.cli;

import io.unskew.data.UsageException;
import io.unskew.sql.SqlException;
import java.util.List;
import java.util.function.Function;

/**
 * One option.
 *
 * @param letter its one-letter form, or empty
 * @param valueName what help calls its value, or empty if it takes none
 * @param choices the values that it allows, or none for any
 */
record Flag(
        String name,
        String letter,
        String valueName,
        String help,
        List<String> choices,
        boolean repeats,
        Section section) {
    /** The headings of {@code --help}, in order. */
    enum Section {
        MAIN("Options"),
        OUTPUT("Output"),
        TABLES("Tables"),
        RUN("Running"),
        TUNING("Tuning (rarely needed)");

        final String heading;

        Section(String heading) {
            this.heading = heading;
        }
    }

    static Flag toggle(String name, String help) {
        return value(name, "", help);
    }

    static Flag value(String name, String valueName, String help) {
        return new Flag(name, "", valueName, help, List.of(), false, Section.MAIN);
    }

    Flag shortName(String oneLetter) {
        return new Flag(name, oneLetter, valueName, help, choices, repeats, section);
    }

    Flag choices(String... allowed) {
        return new Flag(name, letter, valueName, help, List.of(allowed), repeats, section);
    }

    Flag repeatable() {
        return new Flag(name, letter, valueName, help, choices, true, section);
    }

    Flag in(Section under) {
        return new Flag(name, letter, valueName, help, choices, repeats, under);
    }

    boolean takesValue() {
        return !valueName.isEmpty();
    }

    /** The ways to type it. */
    List<String> spellings() {
        return letter.isEmpty() ? List.of(toString()) : List.of("-" + letter, toString());
    }

    /** Parses a value that is HiveQL, and names no table or column. */
    static <T> T parsed(String value, Function<String, T> syntax) {
        try {
            return syntax.apply(value);
        } catch (SqlException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    /** The error for a value that breaks this option's rule. */
    UsageException refuse(String value, String rule) {
        return new UsageException(this + " '" + value + "': " + rule);
    }

    @Override
    public String toString() {
        return "--" + name;
    }
}
