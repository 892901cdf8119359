package io.unskew.sql;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Names the parts of HiveQL that the grammar leaves out, so that they are not reported as typing mistakes. */
final class Unsupported {
    private static final Set<String> STATEMENTS = Set.of(
            "ABORT",
            "ADD",
            "COMMIT",
            "COMPILE",
            "DELETE",
            "DFS",
            "EXPORT",
            "GRANT",
            "IMPORT",
            "LIST",
            "LOCK",
            "MERGE",
            "RELOAD",
            "RESET",
            "REVOKE",
            "ROLLBACK",
            "SOURCE",
            "START",
            "UNLOCK",
            "UPDATE");
    private static final Set<String> OBJECTS = Set.of(
            "COLUMNS",
            "COMPACTIONS",
            "CONF",
            "DATABASE",
            "DATABASES",
            "FUNCTION",
            "FUNCTIONS",
            "INDEX",
            "LOCKS",
            "MACRO",
            "MATERIALIZED",
            "ROLE",
            "SCHEMA",
            "SCHEMAS",
            "TBLPROPERTIES",
            "TRANSACTIONS",
            "VIEW",
            "VIEWS");
    private static final Set<String> ALTERATIONS = Set.of(
            "ARCHIVE",
            "CHANGE",
            "CLUSTERED",
            "COLUMNS",
            "COMPACT",
            "CONSTRAINT",
            "EXCHANGE",
            "RENAME",
            "REPLACE",
            "SET",
            "TOUCH",
            "UNSET");

    private Unsupported() {}

    /** Refuses the constructs that are known by two neighbouring tokens, wherever they stand. */
    static void refuseConstructs(List<CommonToken> tokens) {
        for (int at = 0; at + 1 < tokens.size(); at++) {
            String construct = construct(tokens, at);
            if (construct != null) {
                throw SqlException.at(tokens.get(at), construct + " is not supported.");
            }
        }
    }

    private static @Nullable String construct(List<CommonToken> tokens, int at) {
        int type = tokens.get(at).getType();
        int before = at == 0 ? Token.INVALID_TYPE : tokens.get(at - 1).getType();
        int after = tokens.get(at + 1).getType();
        if (type == HiveParser.USING
                && after == HiveParser.STRING
                && !word(tokens, 0).equals("CREATE")) {
            return "TRANSFORM (or MAP or REDUCE with a script)";
        }
        if (type != HiveParser.WORD || before == HiveParser.DOT) {
            return null;
        }
        boolean called = after == HiveParser.OPEN;
        String word = word(tokens, at);
        return switch (word) {
            case "TRANSFORM", "TABLESAMPLE" -> called ? word : null;
            case "LATERAL" -> after == HiveParser.VIEW ? "LATERAL VIEW" : null;
            case "OVER" ->
                before == HiveParser.CLOSE && (called || after == HiveParser.WORD) ? "OVER (window functions)" : null;
            case "ROLLUP", "CUBE" -> called || (before == HiveParser.WITH && after != HiveParser.AS) ? word : null;
            case "GROUPING" -> word(tokens, at + 1).equals("SETS") ? "GROUPING SETS" : null;
            case "UNIQUEJOIN" -> before == HiveParser.FROM ? word : null;
            case "ZONE" ->
                word(tokens, at - 1).equals("TIME") && word(tokens, at - 2).equals("LOCAL")
                        ? "TIMESTAMP WITH LOCAL TIME ZONE"
                        : null;
            case "SPEC" -> before == HiveParser.BY && called ? "Iceberg's PARTITIONED BY SPEC" : null;
            case "ANY", "SOME" -> after == HiveParser.SUBQUERY ? word + " with a subquery" : null;
            default -> null;
        };
    }

    /** Refuses a statement that did not parse, if it is one that Hive has. */
    static void refuseStatement(List<CommonToken> tokens, Token stuck) {
        String first = word(tokens, 0);
        int at = Math.min(stuck.getTokenIndex(), tokens.size() - 1);
        String found = word(tokens, at);
        String name = null;
        if (first.equals("!")) {
            name = "A shell command (!)";
        } else if (STATEMENTS.contains(first)) {
            name = first.equals("ADD") ? "ADD " + word(tokens, 1) : first;
        } else if (first.equals("ALTER") && at > 2 && ALTERATIONS.contains(found)) {
            name = "ALTER TABLE ... " + (word(tokens, at - 1).equals("ADD") ? "ADD " : "") + found;
        } else if (at <= 2 && OBJECTS.contains(found)) {
            name = IntStream.rangeClosed(0, at).mapToObj(i -> word(tokens, i)).collect(Collectors.joining(" "));
        }
        if (name != null) {
            throw SqlException.at(tokens.getFirst(), name + " is not supported.");
        }
    }

    private static String word(List<CommonToken> tokens, int at) {
        return at >= 0 && at < tokens.size() ? tokens.get(at).getText().toUpperCase(Locale.ROOT) : "";
    }
}
