package io.unskew.join;

import io.unskew.shuffle.KeySample;
import io.unskew.shuffle.Sample;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Estimates what each sampled key of a join costs, and how many copies of its partners that work is worth. */
final class JoinWork {
    /**
     * A semi or anti join with a condition stops at a row's first partner, which mostly comes soon but may never. So all
     * its keys together are planned to search this many pairs at most.
     */
    private static final double SEARCHED_PAIRS = 16e6;
    /** Testing a pair, however wide, costs about as much as shuffling this many bytes. */
    private static final double BYTES_PER_TEST = 64;
    /** A copy of this size is little beside a reducer's own input. */
    private static final double SMALL_COPY = 16e6;

    private final KeySample sample;
    private final double[] rowBytes;
    private final boolean[] onlyKeys;
    private final boolean[] inResult;
    private final double pairBytes;
    private final double searched;

    JoinWork(JoinTree tree, KeySample sample, List<Sample> tables) {
        this.sample = sample;
        rowBytes = tables.stream()
                .mapToDouble(table -> Math.max(1, table.bytes() / Math.max(1, table.rows())))
                .toArray();
        onlyKeys = new boolean[tables.size()];
        inResult = new boolean[tables.size()];
        double width = 0;
        for (int tag = 0; tag < tables.size(); tag++) {
            onlyKeys[tag] = tree.needsOnlyKeys(tag);
            inResult[tag] = tree.outputs(tag);
            width += rowBytes[tag];
        }
        pairBytes = tree.hasCondition() ? Math.min(width, BYTES_PER_TEST) : width;
        double pairs = IntStream.range(0, sample.keys())
                .mapToDouble(key -> product(key, _ -> true))
                .sum();
        searched = Math.min(1, SEARCHED_PAIRS / Math.max(1, pairs));
    }

    /** A key's input rows or the pairs that it makes, whichever are more. */
    double weight(int key) {
        double pairs = Math.max(product(key, tag -> inResult[tag]), searched * product(key, _ -> true));
        return Math.max(pairs, rows(key));
    }

    /** The work of the keys whose pairs outnumber their rows, as bytes. */
    double multipliedBytes() {
        return IntStream.range(0, sample.keys())
                .filter(key -> weight(key) > Math.max(1, rows(key)))
                .mapToDouble(key -> weight(key) * pairBytes)
                .sum();
    }

    /**
     * Each slice needs a salted row, and gets a copy of the key's other rows. Once the copies outweigh both the key's input
     * and its pairs, more slices make each one hardly smaller.
     */
    double mostSlices(int key, int saltedTag) {
        double input = IntStream.range(0, rowBytes.length)
                .mapToDouble(tag -> rows(tag, key) * rowBytes[tag])
                .sum();
        double salted = rows(saltedTag, key);
        double copy = input - salted * rowBytes[saltedTag];
        return copy <= SMALL_COPY ? salted : Math.min(salted, Math.max(input, weight(key) * pairBytes) / copy);
    }

    /** Mappers drop the repeats of a table whose keys alone matter. */
    double rows(int tag, int key) {
        return onlyKeys[tag] ? Math.min(1, sample.rows(tag, key)) : sample.rows(tag, key);
    }

    double rows(int key) {
        double rows = 0;
        for (int tag = 0; tag < rowBytes.length; tag++) {
            rows += rows(tag, key);
        }
        return rows;
    }

    private double product(int key, IntPredicate tags) {
        double product = 1;
        for (int tag = 0; tag < rowBytes.length; tag++) {
            product *= tags.test(tag) ? Math.max(1, rows(tag, key)) : 1;
        }
        return Math.min(1e30, product);
    }
}
