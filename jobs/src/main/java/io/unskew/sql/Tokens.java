package io.unskew.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.IntStream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Cuts text into the parser's tokens. Keywords are looked up here, which keeps the lexer's automaton tiny. */
final class Tokens {
    static final String NO_ORIGIN = IntStream.UNKNOWN_SOURCE_NAME;

    /** The tokens that can be a name. */
    static final IntervalSet NAMES = HiveParser._ATN.nextTokens(HiveParser._ATN.ruleToStartState[HiveParser.RULE_name]);

    private static final Map<String, Integer> KEYWORDS = keywords();

    private Tokens() {}

    private static Map<String, Integer> keywords() {
        Map<String, Integer> keywords = new HashMap<>();
        for (int type = HiveParser.ADD; type <= HiveParser.WITH; type++) {
            keywords.put(HiveParser.VOCABULARY.getSymbolicName(type), type);
        }
        for (String unit : List.of("YEAR", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND")) {
            keywords.put(unit, HiveParser.UNIT);
            keywords.put(unit + "S", HiveParser.UNIT);
        }
        keywords.put("NOT", HiveParser.NOT);
        keywords.put("REGEXP", HiveParser.RLIKE);
        keywords.put("MINUS", HiveParser.EXCEPT);
        keywords.put("SCHEMA", HiveParser.DATABASE);
        keywords.put("SCHEMAS", HiveParser.DATABASES);
        return keywords;
    }

    static boolean isReserved(Token token) {
        return KEYWORDS.containsKey(token.getText().toUpperCase(Locale.ROOT)) && !NAMES.contains(token.getType());
    }

    /** The last token is EOF. */
    static List<CommonToken> of(Fragment fragment) {
        Fragment.requireShort(fragment.text().length());
        HiveLexer lexer = new HiveLexer(CharStreams.fromString(fragment.text(), fragment.origin()));
        lexer.setLine(fragment.line());
        lexer.setCharPositionInLine(fragment.column() - 1);
        List<CommonToken> tokens = new ArrayList<>();
        int previous = Token.INVALID_TYPE;
        while (previous != Token.EOF) {
            CommonToken token = (CommonToken) lexer.nextToken();
            if (token.getType() == HiveParser.WORD && previous != HiveParser.DOT) {
                token.setType(KEYWORDS.getOrDefault(token.getText().toUpperCase(Locale.ROOT), HiveParser.WORD));
            } else if (token.getType() == HiveParser.STRAY && "'\"`".contains(token.getText())) {
                throw SqlException.at(token, "this " + token.getText() + " is never closed.");
            }
            if (token.getType() != HiveParser.HINT || previous == HiveParser.SELECT) {
                tokens.add(token);
                previous = token.getType();
            }
        }
        markSubqueries(tokens);
        return tokens;
    }

    /** A parenthesis opens a query if a query's first word follows, or a subquery that a query would go on from. */
    private static void markSubqueries(List<CommonToken> tokens) {
        Deque<Integer> open = new ArrayDeque<>();
        for (int at = 0; at < tokens.size() - 1; at++) {
            int next = tokens.get(at + 1).getType();
            if (tokens.get(at).getType() == HiveParser.OPEN) {
                open.push(at);
                if (next == HiveParser.SELECT
                        || next == HiveParser.WITH
                        || next == HiveParser.FROM
                        || next == HiveParser.VALUES) {
                    tokens.get(at).setType(HiveParser.SUBQUERY);
                }
            } else if (tokens.get(at).getType() == HiveParser.CLOSE && !open.isEmpty()) {
                int start = open.pop();
                if (tokens.get(start).getType() == HiveParser.SUBQUERY && Objects.equals(open.peek(), start - 1)) {
                    boolean call =
                            start > 1 && NAMES.contains(tokens.get(start - 2).getType());
                    boolean goesOn = switch (next) {
                        case HiveParser.UNION, HiveParser.INTERSECT, HiveParser.EXCEPT -> true;
                        case HiveParser.ORDER, HiveParser.LIMIT -> true;
                        default -> next == HiveParser.CLOSE && !call;
                    };
                    if (goesOn) {
                        tokens.get(start - 1).setType(HiveParser.SUBQUERY);
                    }
                }
            }
        }
    }
}
