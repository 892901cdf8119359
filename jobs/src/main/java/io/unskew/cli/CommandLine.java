package io.unskew.cli;

import io.unskew.data.UnskewException;
import io.unskew.data.UsageException;
import io.unskew.expr.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.GenericOptionsParser;

/**
 * A parsed command line.
 *
 * @param generic Hadoop's own options, which may stand anywhere
 */
record CommandLine(Command command, Arguments arguments, List<String> generic) {
    private static final Set<String> GENERIC =
            Set.of("-D", "-conf", "-fs", "-jt", "-files", "-libjars", "-archives", "-tokenCacheFile");

    static CommandLine parse(List<String> words) {
        words.forEach(CommandLine::requireDecoded);
        Deque<String> rest = new ArrayDeque<>(words);
        List<String> generic = new ArrayList<>();
        List<String> own = new ArrayList<>();
        Command command = null;
        Map<String, Flag> flags = bySpelling(Flags.GENERAL);
        while (!rest.isEmpty()) {
            String word = rest.remove();
            Flag flag = flags.get(word);
            if (word.equals("--") && command != null) {
                own.add(word);
                own.addAll(rest);
                rest.clear();
            } else if (GENERIC.contains(word) || word.startsWith("-D")) {
                generic.addAll(genericOption(word, rest));
            } else if (flag != null) {
                // Joined, so that a value such as -99 or -f is never taken for an option.
                own.add(flag.takesValue() ? flag + "=" + valueOf(flag, rest, flags) : word);
            } else if (command == null) {
                command = Commands.named(word);
                flags = bySpelling(Flags.all(command.flags(), Flags.GENERAL));
            } else {
                own.add(word);
            }
        }
        if (command == null) {
            if (!own.contains("--help") && !own.contains("-h")) {
                throw new UsageException("name a command\n\n" + String.join("\n", Help.overview()));
            }
            return parse(List.of("help"));
        }
        return new CommandLine(command, arguments(command, flags, own), generic);
    }

    void applyGenericOptions(Configuration conf) throws IOException {
        if (generic.isEmpty()) {
            return;
        }
        for (int at = 0; at < generic.size(); at += 2) {
            // Hadoop passes over a missing file in silence, and would then run somewhere else than was meant.
            if (generic.get(at).equals("-conf") && !Files.isRegularFile(LocalFiles.path(generic.get(at + 1)))) {
                throw new UnskewException("-conf " + generic.get(at + 1) + ": no such file");
            }
        }
        if (!new GenericOptionsParser(conf, generic.toArray(String[]::new)).isParseSuccessful()) {
            throw new UsageException("Hadoop's options do not parse; --verbose shows why");
        }
    }

    /** Java replaces the bytes that the locale cannot decode, and a filter on such text would silently match nothing. */
    private static void requireDecoded(String word) {
        if (word.indexOf('\ufffd') >= 0) {
            throw new UsageException(
                    "'%s' has characters that are not valid in this locale (%s). Set LC_ALL=C.UTF-8, and pass UTF-8."
                            .formatted(word, System.getProperty("native.encoding")));
        }
    }

    private static List<String> genericOption(String word, Deque<String> rest) {
        boolean joined = !GENERIC.contains(word);
        String value = joined ? word.substring(2) : rest.poll();
        if (value == null) {
            throw new UsageException(word + " needs a value");
        }
        if (word.startsWith("-D") && value.indexOf('=') < 1) {
            throw new UsageException("-D '" + value + "': use -D KEY=VALUE");
        }
        return List.of(joined ? "-D" : word, value);
    }

    private static String valueOf(Flag flag, Deque<String> rest, Map<String, Flag> flags) {
        String value = rest.poll();
        if (value == null || (value.startsWith("--") && flags.containsKey(value))) {
            throw new UsageException(flag + " needs a value: " + flag + " " + flag.valueName());
        }
        return value;
    }

    private static Map<String, Flag> bySpelling(List<Flag> flags) {
        Map<String, Flag> spelled = new LinkedHashMap<>();
        for (Flag flag : flags) {
            for (String spelling : flag.spellings()) {
                spelled.put(spelling, flag);
            }
        }
        return spelled;
    }

    private static Arguments arguments(Command command, Map<String, Flag> flags, List<String> words) {
        Options options = new Options();
        for (Flag flag : flags.values()) {
            options.addOption(flag.letter().isEmpty() ? null : flag.letter(), flag.name(), flag.takesValue(), null);
        }
        try {
            var parsed = DefaultParser.builder()
                    .setAllowPartialMatching(false)
                    .setStripLeadingAndTrailingQuotes(false)
                    .get()
                    .parse(options, words.toArray(String[]::new));
            List<Arguments.Given> given = new ArrayList<>();
            for (Option option : parsed.getOptions()) {
                Flag flag = Objects.requireNonNull(flags.get("--" + option.getLongOpt()));
                given.add(new Arguments.Given(flag, flag.takesValue() ? checked(flag, option.getValue()) : ""));
            }
            return new Arguments(parsed.getArgList(), given);
        } catch (UnrecognizedOptionException e) {
            throw unknown(command, e.getOption().split("=", 2)[0], flags.keySet());
        } catch (ParseException e) {
            throw new UsageException(e.getMessage() + ". See unskew " + command.name() + " --help.");
        }
    }

    private static String checked(Flag flag, String value) {
        if (value.isBlank()) {
            throw new UsageException(flag + " is empty: use " + flag + " " + flag.valueName());
        }
        if (flag.choices().isEmpty()) {
            return value;
        }
        String choice = value.toLowerCase(Locale.ROOT);
        if (!flag.choices().contains(choice)) {
            throw flag.refuse(value, "use one of " + String.join(", ", flag.choices()));
        }
        return choice;
    }

    private static UsageException unknown(Command command, String option, Set<String> known) {
        if (known.contains(option)) {
            return new UsageException(option + " takes no value");
        }
        String hint = Names.nearest(option, known)
                .map(nearest -> "Did you mean " + nearest + "?")
                .orElse("See unskew " + command.name() + " --help.");
        return new UsageException(command.name() + " has no option " + option + ". " + hint);
    }
}
