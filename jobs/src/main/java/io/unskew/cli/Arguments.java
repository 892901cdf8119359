package io.unskew.cli;

import io.unskew.data.UsageException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the user typed after the command, with the options in order. A wrong value is a {@link UsageException}. */
record Arguments(List<String> operands, List<Given> options) {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d+(?:\\.\\d+)?) ?(?:([kmgt])(i)?)?b?");

    /** One use of an option; the value of a toggle is empty. */
    record Given(Flag flag, String value) {
        /** Splits at the commas that are not in backticks. */
        List<String> names() {
            List<String> names = Arrays.stream(value.split(",(?=[^`]*+(?:`[^`]*+`[^`]*+)*+$)", -1))
                    .map(TableArguments::unquoted)
                    .toList();
            if (names.contains("")) {
                throw flag.refuse(value, "use column names with commas between them");
            }
            return names;
        }
    }

    boolean has(Flag flag) {
        return !values(flag).isEmpty();
    }

    List<String> values(Flag flag) {
        List<String> values = new ArrayList<>();
        for (Given given : options) {
            if (given.flag().name().equals(flag.name())) {
                values.add(given.value());
            }
        }
        return values;
    }

    Optional<String> value(Flag flag) {
        List<String> values = values(flag);
        if (values.size() > 1) {
            throw new UsageException(flag + " is given " + values.size() + " times, and takes one value");
        }
        return values.isEmpty() ? Optional.empty() : Optional.of(values.getFirst());
    }

    /** Returns the constant that an option with choices names, as {@code two-phase} names {@code TWO_PHASE}. */
    <E extends Enum<E>> Optional<E> choice(Flag flag, Class<E> type) {
        return value(flag)
                .map(name -> Enum.valueOf(type, name.toUpperCase(Locale.ROOT).replace('-', '_')));
    }

    OptionalLong count(Flag flag) {
        return count(flag, 0, Long.MAX_VALUE);
    }

    OptionalLong count(Flag flag, long least, long most) {
        Optional<String> text = value(flag);
        if (text.isEmpty()) {
            return OptionalLong.empty();
        }
        String rule = "use a whole number "
                + (most == Long.MAX_VALUE ? "of at least " + least : "from " + least + " to " + most);
        try {
            long count = Long.parseLong(text.get().strip());
            if (count < least || count > most) {
                throw flag.refuse(text.get(), rule);
            }
            return OptionalLong.of(count);
        } catch (NumberFormatException e) {
            throw flag.refuse(text.get(), rule);
        }
    }

    /** Reads bytes: {@code 256MB} is 256,000,000, and {@code 256MiB} is 268,435,456. */
    OptionalLong size(Flag flag) {
        Optional<String> text = value(flag);
        if (text.isEmpty()) {
            return OptionalLong.empty();
        }
        Matcher size = SIZE.matcher(text.get().strip());
        if (size.matches()) {
            int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
            BigInteger bytes = new BigDecimal(size.group(1))
                    .multiply(BigDecimal.valueOf(size.group(3) == null ? 1000 : 1024)
                            .pow(power))
                    .toBigInteger();
            if (bytes.signum() > 0 && bytes.bitLength() < Long.SIZE - 2) {
                return OptionalLong.of(bytes.longValue());
            }
        }
        throw flag.refuse(text.get(), "use a size above zero, such as 256MB, 1GB or 128MiB");
    }

    /** Returns the {@code KEY=VALUE} pairs of an option, in order. The last value of a key counts. */
    SequencedMap<String, String> pairs(Flag flag) {
        SequencedMap<String, String> pairs = new LinkedHashMap<>();
        for (String pair : values(flag)) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw flag.refuse(pair, "use " + flag.valueName());
            }
            pairs.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
        }
        return pairs;
    }

    void refuseTogether(Flag one, Flag other) {
        if (has(one) && has(other)) {
            throw new UsageException(one + " and " + other + " do not go together: choose one");
        }
    }

    void requireFor(Flag dependent, Flag needed) {
        if (has(dependent) && !has(needed)) {
            throw new UsageException(dependent + " needs " + needed);
        }
    }

    void requireOneTable(String command) {
        if (operands.size() != 1) {
            throw new UsageException(
                    operands.isEmpty()
                            ? command + " needs a table. See unskew " + command + " --help."
                            : "%s takes one table, not %s. To read several files as one, name their folder or a glob in quotes."
                                    .formatted(
                                            command,
                                            String.join(", ", operands.subList(0, Math.min(operands.size(), 4)))));
        }
    }

    /** Returns the column names that an option lists, or none. */
    List<String> names(Flag flag) {
        return value(flag).map(list -> new Given(flag, list).names()).orElse(List.of());
    }
}
