package io.unskew.sql;

import io.unskew.plan.Plan;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.tree.TerminalNode;

/** The tables that MAPJOIN and STREAMTABLE hints name. Other hints are comments. */
record Hints(Set<String> broadcast, Set<String> streamed) {
    static final Hints NONE = new Hints(Set.of(), Set.of());

    static Hints of(List<HiveParser.SelectContext> selects) {
        Hints hints =
                new Hints(new TreeSet<>(String.CASE_INSENSITIVE_ORDER), new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
        for (HiveParser.SelectContext select : selects) {
            TerminalNode text = select.HINT();
            if (text != null) {
                Matcher hint = Pattern.compile("(?i)\\b(MAPJOIN|STREAMTABLE)\\s*\\(([^()]*)\\)")
                        .matcher(text.getText());
                while (hint.find()) {
                    Set<String> tables = hint.group(1).equalsIgnoreCase("MAPJOIN") ? hints.broadcast : hints.streamed;
                    tables.addAll(List.of(hint.group(2).split("[\\s,`]+")));
                }
            }
        }
        return hints;
    }

    Plan.Join.Hint between(Scope left, Scope right) {
        if (broadcast.containsAll(right.aliases()) && !right.aliases().isEmpty()) {
            return Plan.Join.Hint.BROADCAST_RIGHT;
        }
        if (broadcast.containsAll(left.aliases()) && !left.aliases().isEmpty()) {
            return Plan.Join.Hint.BROADCAST_LEFT;
        }
        if (right.aliases().stream().anyMatch(streamed::contains)) {
            return Plan.Join.Hint.STREAM_RIGHT;
        }
        return left.aliases().stream().anyMatch(streamed::contains) ? Plan.Join.Hint.STREAM_LEFT : Plan.Join.Hint.NONE;
    }
}
