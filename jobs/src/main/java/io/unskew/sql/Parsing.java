package io.unskew.sql;

import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Runs the parser: first in its fast mode, and only after a failure in the exact one, which explains it. */
final class Parsing extends HiveParser {
    /** How deep expressions, subqueries and types may nest. Every later walk of the tree recurses this far. */
    static final int MAX_NESTING = 200;

    private int nesting;

    private Parsing(List<CommonToken> tokens) {
        super(new CommonTokenStream(new ListTokenSource(tokens)));
        removeErrorListeners();
    }

    static <T> T parse(Fragment fragment, Function<HiveParser, T> rule) {
        List<CommonToken> tokens = Tokens.of(fragment);
        Unsupported.refuseConstructs(tokens);
        Parsing fast = new Parsing(tokens);
        fast.setErrorHandler(new BailErrorStrategy());
        fast.getInterpreter().setPredictionMode(PredictionMode.SLL);
        try {
            return rule.apply(fast);
        } catch (ParseCancellationException _) {
            Parsing exact = new Parsing(tokens);
            exact.addErrorListener(new SyntaxErrors(tokens));
            return rule.apply(exact);
        }
    }

    @Override
    public void enterRule(ParserRuleContext context, int state, int rule) {
        super.enterRule(context, state, rule);
        if (nests(rule) && ++nesting > MAX_NESTING) {
            throw SqlException.at(getCurrentToken(), tooDeep());
        }
    }

    @Override
    public void exitRule() {
        if (nests(getContext().getRuleIndex())) {
            nesting--;
        }
        super.exitRule();
    }

    private static boolean nests(int rule) {
        return rule == RULE_expr
                || rule == RULE_subquery
                || rule == RULE_from
                || rule == RULE_type
                || rule == RULE_statement;
    }

    static String tooDeep() {
        return "this is nested more than %d levels deep. Break it into steps.".formatted(MAX_NESTING);
    }
}
