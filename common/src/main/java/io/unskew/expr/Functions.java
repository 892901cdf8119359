package io.unskew.expr;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Builds typed calls of operators and functions by Hive's rules. */
public final class Functions {
    /** One line of the list that users see. */
    public record Description(String name, String signature, String summary) {}

    /** Searched in order and loaded on demand, so that a plain join pays for the operators alone. */
    private enum Group {
        OPERATORS,
        STRINGS,
        NUMBERS,
        DATES,
        CODES;

        Map<String, Definition> definitions() {
            return LOADED.computeIfAbsent(this, Group::load).definitions();
        }

        private Family load() {
            return switch (this) {
                case OPERATORS -> Operators.define();
                case STRINGS -> StringFunctions.define();
                case NUMBERS -> NumberFunctions.define();
                case DATES -> DateFunctions.define();
                case CODES -> CodeFunctions.define();
            };
        }
    }

    private static final Map<Group, Family> LOADED = new ConcurrentHashMap<>();

    private Functions() {}

    public static Expr call(String name, Expr... arguments) {
        return call(name, List.of(arguments));
    }

    /** Resolves aliases, checks and casts the arguments, and computes the result if they are all literals. */
    public static Expr call(String name, List<Expr> arguments) {
        for (Expr argument : arguments) {
            if (argument.type().kind() == Type.Kind.NESTED) {
                throw new UnskewException(
                        "%s cannot take a value of type %s: arrays, maps and structs are not supported"
                                .formatted(name, argument.type()));
            }
        }
        return Folding.ofLiterals(definition(name.toLowerCase(Locale.ROOT)).bind(arguments));
    }

    /** Returns every function that has a name, aliases included, in order of name. */
    public static List<Description> list() {
        List<Description> list = new ArrayList<>();
        for (Group group : Group.values()) {
            group.definitions().forEach((name, definition) -> {
                Signature signature = definition.signature();
                if (!definition.summary().isEmpty() && Character.isLetter(name.charAt(0))) {
                    list.add(new Description(
                            name,
                            name + signature.text().substring(signature.name().length()),
                            definition.summary()));
                }
            });
        }
        list.sort(Comparator.comparing(Description::name));
        return list;
    }

    static Definition definition(String name) {
        for (Group group : Group.values()) {
            Definition definition = group.definitions().get(name);
            if (definition != null) {
                return definition;
            }
        }
        String hint = Names.nearest(name, list().stream().map(Description::name).toList())
                .map(nearest -> "Did you mean " + nearest + "? ")
                .orElse("");
        throw new UnskewException("unknown function " + name + ". " + hint + "`unskew functions` lists them all.");
    }
}
