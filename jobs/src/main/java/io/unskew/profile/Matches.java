package io.unskew.profile;

import io.unskew.join.JoinType;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a join makes of its keys.
 *
 * @param hottest the keys that cause the most work, heaviest first
 * @param outputRows of the whole join; null if only a sample was read
 * @param manyToManyRows the pairs of rows from keys that repeat on both sides; from a sample, only of the hottest keys
 * @param unmatchable for each table, the rows whose key is null or cannot be a value of the other table's type
 */
public record Matches(
        List<Key> hottest, @Nullable Double outputRows, double manyToManyRows, List<Estimate> unmatchable) {
    /** @param sql users' data, which may hold any character */
    public record Key(String sql, Estimate left, Estimate right, Estimate output) {
        static Key of(JoinType type, String sql, Estimate left, Estimate right) {
            // An outer or anti join gives more when a partner is missing, so any corner may be the extreme.
            DoubleSummaryStatistics corners = new DoubleSummaryStatistics();
            for (double leftRows : List.of(Math.floor(left.low()), left.high())) {
                for (double rightRows : List.of(Math.floor(right.low()), right.high())) {
                    corners.accept(Matches.output(type, leftRows, rightRows));
                }
            }
            double likeliest = Matches.output(type, left.value(), right.value());
            return new Key(sql, left, right, new Estimate(likeliest, corners.getMin(), corners.getMax()));
        }

        public boolean manyToMany() {
            return left.low() > 1 && right.low() > 1;
        }
    }

    /** Adds up a join from the rows of all its keys. */
    static final class Totals {
        private final JoinType type;
        private double output;
        private double manyToMany;

        Totals(JoinType type) {
            this.type = type;
        }

        /** Adds so many keys, each with these rows in the two tables. */
        void add(double left, double right, long keys) {
            output += keys * output(type, left, right);
            manyToMany += type.pairs() && left > 1 && right > 1 ? keys * left * right : 0;
        }

        Matches with(List<Key> hottest, List<Estimate> unmatchable) {
            return new Matches(hottest, output, manyToMany, unmatchable);
        }
    }

    private static double output(JoinType type, double left, double right) {
        if (left == 0 || right == 0) {
            return (type.keepsLeft() ? left : 0) + (type.keepsRight() ? right : 0);
        }
        return switch (type) {
            case INNER, LEFT, RIGHT, FULL -> left * right;
            case SEMI -> left;
            case ANTI -> 0;
        };
    }
}
