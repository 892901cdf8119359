package io.unskew.cli;

import java.util.List;

final class HelpCommand implements Command {
    @Override
    public String name() {
        return "help";
    }

    @Override
    public String summary() {
        return "Lists the commands, or the options of one";
    }

    @Override
    public String usage() {
        return "[COMMAND]";
    }

    @Override
    public List<String> examples() {
        return List.of("unskew help join");
    }

    @Override
    public List<Flag> flags() {
        return List.of();
    }

    @Override
    public void run(Session session) {
        List<String> operands = session.arguments().operands();
        (operands.isEmpty() ? Help.overview() : Help.of(Commands.named(operands.getFirst()))).forEach(session::println);
    }
}
