package io.unskew.sql;

import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.misc.Interval;

/** Questions about the shape of a parse tree. */
final class Trees {
    private static final int LONGEST_QUOTE = 60;

    private Trees() {}

    /** Skips the levels of an expression that hold nothing but the next, and parentheses around one expression. */
    static ParserRuleContext only(ParserRuleContext node) {
        ParserRuleContext current = node;
        while (true) {
            if (current instanceof HiveParser.ParenthesesContext list
                    && list.exprs().getChildCount() == 1) {
                current = list.exprs().expr(0);
            } else if (!(current instanceof HiveParser.PrimaryContext)
                    && current.getChildCount() == 1
                    && current.getChild(0) instanceof ParserRuleContext child) {
                current = child;
            } else {
                return current;
            }
        }
    }

    /** Returns the start of a node's text as written, for a message. */
    static String text(ParserRuleContext node) {
        int from = node.getStart().getStartIndex();
        int to = node.getStop().getStopIndex();
        String text = node.getStart().getInputStream().getText(Interval.of(from, Math.min(to, from + LONGEST_QUOTE)));
        return text.replaceAll("\\s+", " ") + (to > from + LONGEST_QUOTE ? "..." : "");
    }
}
