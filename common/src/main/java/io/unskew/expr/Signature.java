package io.unskew.expr;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import java.util.ArrayList;
import java.util.List;

/**
 * How a function is called, as users see it: {@code substr(string text, bigint start, bigint length?) -> string}. An
 * argument is cast to its parameter's type, if that has one. {@code ?} marks an optional parameter, and {@code ...}
 * one that repeats.
 */
record Signature(String text) {
    private static final List<Type> TYPES = List.of(
            Type.STRING, Type.BIGINT, Type.INT, Type.DOUBLE, Type.BOOLEAN, Type.DATE, Type.TIMESTAMP, Type.BINARY);

    String name() {
        return text.substring(0, text.indexOf('('));
    }

    Type result() {
        return type(text.substring(text.lastIndexOf(' ') + 1));
    }

    /** Checks the count of arguments, and casts them. */
    List<Expr> accept(List<Expr> arguments) {
        String list = text.substring(text.indexOf('(') + 1, text.indexOf(')'));
        String[] parameters = list.isEmpty() ? new String[0] : list.split(",", -1);
        int required = 0;
        while (required < parameters.length && !parameters[required].contains("?")) {
            required++;
        }
        if (arguments.size() < required || (arguments.size() > parameters.length && !list.contains("..."))) {
            throw new UnskewException("%s cannot take %d argument%s: call it as %s"
                    .formatted(name(), arguments.size(), arguments.size() == 1 ? "" : "s", text));
        }
        List<Expr> accepted = new ArrayList<>();
        for (Expr argument : arguments) {
            String[] words = parameters[Math.min(accepted.size(), parameters.length - 1)]
                    .strip()
                    .split(" ", 2);
            accepted.add(words.length == 1 ? argument : convert(argument, type(words[0])));
        }
        return accepted;
    }

    private Expr convert(Expr argument, Type wanted) {
        boolean possible = wanted.equals(Type.BOOLEAN)
                ? argument.type().equals(wanted) || argument.type().equals(Type.VOID)
                : Casts.possible(argument.type(), wanted);
        if (!possible) {
            throw new UnskewException(
                    "%s needs the type %s where it was given %s".formatted(text, wanted, argument.type()));
        }
        return Casts.cast(argument, wanted);
    }

    private static Type type(String name) {
        for (Type type : TYPES) {
            if (type.sql().equals(name)) {
                return type;
            }
        }
        throw new IllegalArgumentException("no type in a signature is called " + name);
    }
}
