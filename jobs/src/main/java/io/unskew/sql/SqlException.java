package io.unskew.sql;

import io.unskew.data.UnskewException;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** A mistake in HiveQL. Its message starts with the place. */
public final class SqlException extends UnskewException {
    private SqlException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    public static SqlException at(ParserRuleContext node, String problem) {
        return at(node.getStart(), problem);
    }

    static SqlException at(Token token, String problem) {
        return new SqlException(place(token) + ": " + problem, null);
    }

    /** Adds the place to a failure that has none yet. */
    public static SqlException at(String place, UnskewException failure) {
        return failure instanceof SqlException placed
                ? placed
                : new SqlException(place + ": " + failure.getMessage(), failure);
    }

    public static SqlException at(ParserRuleContext node, UnskewException failure) {
        return at(place(node.getStart()), failure);
    }

    /** Runs work that knows nothing of the text, and blames this node if it fails. */
    public static <T> T blaming(ParserRuleContext node, Supplier<T> work) {
        try {
            return work.get();
        } catch (UnskewException failure) {
            throw at(node, failure);
        }
    }

    private static String place(Token token) {
        String origin = token.getInputStream().getSourceName();
        String column = "column " + (token.getCharPositionInLine() + 1);
        if (origin.startsWith("--") && token.getLine() == 1) {
            return origin + ", " + column;
        }
        return (origin.equals(Tokens.NO_ORIGIN) ? "" : origin + ", ") + "line " + token.getLine() + ", " + column;
    }
}
