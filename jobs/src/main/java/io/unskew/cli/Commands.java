package io.unskew.cli;

import io.unskew.data.UsageException;
import io.unskew.expr.Names;
import java.util.List;

/** Every command, in the order that help lists them. */
final class Commands {
    static final List<Command> ALL = List.of(
            new JoinCommand(),
            new GroupByCommand(),
            new SortCommand(),
            new CopyCommand(),
            new MergeCommand(),
            new SqlCommand(),
            new ProfileCommand(),
            new DescribeCommand(),
            new PartitionsCommand(),
            new FunctionsCommand(),
            new CompletionCommand(),
            new VersionCommand(),
            new HelpCommand());

    private Commands() {}

    static List<String> names() {
        return ALL.stream().map(Command::name).toList();
    }

    static Command named(String word) {
        String name = word.equals("--version") ? "version" : word;
        for (Command command : ALL) {
            if (command.name().equals(name)) {
                return command;
            }
        }
        if (word.startsWith("-")) {
            throw new UsageException("the command comes before " + word + ". See unskew --help.");
        }
        throw new UsageException("unknown command '" + word + "'. "
                + Names.nearest(word, names())
                        .map(nearest -> "Did you mean " + nearest + "?")
                        .orElse("Use one of " + String.join(", ", names()) + "."));
    }
}
