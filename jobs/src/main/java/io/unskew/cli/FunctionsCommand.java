package io.unskew.cli;

import io.unskew.data.Field;
import io.unskew.data.Schema;
import io.unskew.data.Type;
import io.unskew.expr.Aggregates;
import io.unskew.expr.Functions;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

final class FunctionsCommand implements Command {
    private static final Schema COLUMNS = Schema.of(
            new Field("name", Type.STRING), new Field("signature", Type.STRING), new Field("description", Type.STRING));

    @Override
    public String name() {
        return "functions";
    }

    @Override
    public String summary() {
        return "Lists the functions that expressions can call";
    }

    @Override
    public String usage() {
        return "[WORD]";
    }

    @Override
    public List<String> examples() {
        return List.of("unskew functions", "unskew functions date");
    }

    @Override
    public List<Flag> flags() {
        return List.of();
    }

    @Override
    public void run(Session session) {
        String word = String.join(" ", session.arguments().operands()).toLowerCase(Locale.ROOT);
        List<List<String>> rows = Stream.concat(
                        Functions.list().stream().map(one -> List.of(one.name(), one.signature(), one.summary())),
                        Aggregates.names().stream().map(FunctionsCommand::aggregate))
                .filter(row -> String.join(" ", row).toLowerCase(Locale.ROOT).contains(word))
                .sorted(Comparator.comparing(List::getFirst))
                .toList();
        session.print(COLUMNS, rows);
    }

    private static List<String> aggregate(String name) {
        String arguments = switch (name) {
            case "count" -> "* | x | DISTINCT x, ...";
            case "percentile" -> "[DISTINCT] x, fraction";
            default -> "[DISTINCT] x";
        };
        return List.of(name, name + "(" + arguments + ")", "An aggregate of each group's values that are not null");
    }
}
