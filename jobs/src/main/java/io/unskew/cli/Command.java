package io.unskew.cli;

import java.io.IOException;
import java.util.List;

/** One word of {@code unskew COMMAND}. Parsing, {@code --help} and completion all come from what it declares. */
interface Command {
    String name();

    /** One line for the list of commands. */
    String summary();

    /** What follows the name, such as {@code TABLE [OPTION...]}. */
    String usage();

    /** Whole command lines. */
    List<String> examples();

    /** Its options, but for {@link Flags#GENERAL}, which every command takes. */
    List<Flag> flags();

    void run(Session session) throws IOException;
}
