package io.unskew.sql;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATNConfig;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.jspecify.annotations.Nullable;

/** Ends a parse at its first error, with what was found and what was expected. */
final class SyntaxErrors extends BaseErrorListener {
    private static final int MOST_LISTED = 8;
    private static final int LONGEST_QUOTE = 40;

    private final List<CommonToken> tokens;

    SyntaxErrors(List<CommonToken> tokens) {
        this.tokens = tokens;
    }

    @Override
    public void syntaxError(
            Recognizer<?, ?> recognizer,
            Object symbol,
            int line,
            int column,
            String message,
            @Nullable RecognitionException failure) {
        Parser parser = (Parser) recognizer;
        Token found = (Token) symbol;
        if (parser.getRuleInvocationStack().getLast().matches("wholeStatement|wholeDefinitions")) {
            Unsupported.refuseStatement(tokens, found);
        }
        IntervalSet expected = new IntervalSet();
        if (failure instanceof NoViableAltException dead
                && dead.getDeadEndConfigs() != null
                && dead.getStartToken().getTokenIndex() != found.getTokenIndex()) {
            for (ATNConfig config : dead.getDeadEndConfigs()) {
                expected.addAll(parser.getATN().nextTokens(config.state));
            }
        } else {
            expected.addAll(parser.getExpectedTokens());
        }
        String advice = Tokens.isReserved(found) && expected.contains(HiveParser.WORD)
                ? " If that is a name, put it in backticks."
                : "";
        throw SqlException.at(
                found, "expected %s, but found %s.%s".formatted(describe(expected), quote(found), advice));
    }

    private static String quote(Token token) {
        String text = token.getText();
        if (token.getType() == Token.EOF) {
            return "the end";
        }
        String start = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return token.getType() == HiveParser.STRING ? start : "'" + start + "'";
    }

    private static String describe(IntervalSet expected) {
        List<String> words = new ArrayList<>();
        IntervalSet rest = expected;
        rest = summarize(rest, HiveParser.RULE_statement, "a statement", words);
        rest = summarize(rest, HiveParser.RULE_expr, "an expression", words);
        rest = summarize(rest, HiveParser.RULE_operand, "a value", words);
        rest = summarize(rest, HiveParser.RULE_name, "a name", words);
        rest = summarize(rest, HiveParser.RULE_test, "an operator", words);
        for (int type : rest.toList()) {
            String word = switch (type) {
                case Token.EOF -> "the end";
                case HiveParser.STRING -> "a string";
                case HiveParser.NUMBER -> "a number";
                case HiveParser.SUBQUERY -> "a subquery";
                case HiveParser.UNIT -> "a unit of time";
                case HiveParser.NOT -> "NOT";
                case Token.EPSILON, HiveParser.HINT, HiveParser.WORD -> "";
                default -> HiveParser.VOCABULARY.getDisplayName(type);
            };
            if (!word.isEmpty() && !(words.contains("an operator") && word.matches("AND|OR|DIV|'[-+*/%^&|\\[]+'"))) {
                words.add(word);
            }
        }
        if (words.size() > MOST_LISTED) {
            return String.join(", ", words.subList(0, MOST_LISTED)) + " or another clause";
        }
        return words.size() < 2
                ? String.join("", words)
                : String.join(", ", words.subList(0, words.size() - 1)) + " or " + words.getLast();
    }

    /** Puts one phrase in place of all the tokens that can start a rule. */
    private static IntervalSet summarize(IntervalSet expected, int rule, String phrase, List<String> words) {
        IntervalSet first = HiveParser._ATN.nextTokens(HiveParser._ATN.ruleToStartState[rule]);
        if (!first.subtract(expected).isNil()) {
            return expected;
        }
        words.add(phrase);
        return expected.subtract(first);
    }
}
