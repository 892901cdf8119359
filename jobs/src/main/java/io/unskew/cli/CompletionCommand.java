package io.unskew.cli;

import io.unskew.data.UsageException;
import java.util.List;

/** Prints a bash function made from the commands' own options, so that it cannot fall behind them. */
final class CompletionCommand implements Command {
    private static final String SCRIPT = """
            _unskew() {
              local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} command='' word words=''
              for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
                case $word in %s) command=$word; break ;; esac
              done
              case "$command $previous $current" in
                ' '* | 'help '*) words='%s' ;;
            %s  esac
              COMPREPLY=($(compgen -W "$words" -- "$current"))
            }
            complete -o default -F _unskew unskew""";

    @Override
    public String name() {
        return "completion";
    }

    @Override
    public String summary() {
        return "Prints the script that completes commands and options in bash";
    }

    @Override
    public String usage() {
        return "[bash]";
    }

    @Override
    public List<String> examples() {
        return List.of("source <(unskew completion)");
    }

    @Override
    public List<Flag> flags() {
        return List.of();
    }

    @Override
    public void run(Session session) {
        if (!List.of("bash").containsAll(session.arguments().operands())) {
            throw new UsageException("completion is for bash only");
        }
        StringBuilder cases = new StringBuilder();
        for (Command command : Commands.ALL) {
            List<Flag> flags = Flags.all(command.flags(), Flags.GENERAL);
            for (Flag flag : flags) {
                if (!flag.choices().isEmpty()) {
                    cases.append(branch("'" + command.name() + " " + flag + " '*", flag.choices()));
                }
            }
            cases.append(branch(
                    "'" + command.name() + " '*' -'*",
                    flags.stream().map(Flag::toString).toList()));
        }
        session.println(
                SCRIPT.formatted(String.join("|", Commands.names()), String.join(" ", Commands.names()), cases));
    }

    private static String branch(String pattern, List<String> words) {
        return "    " + pattern + ") words='" + String.join(" ", words) + "' ;;\n";
    }
}
