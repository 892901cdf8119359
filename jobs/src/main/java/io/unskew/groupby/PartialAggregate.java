package io.unskew.groupby;

import io.unskew.data.Batch;
import io.unskew.data.Sink;
import io.unskew.data.Workspace;
import io.unskew.stage.Step;
import io.unskew.stage.Task;

/**
 * Folds rows together before a shuffle, in bounded memory. The table grows while growing pays. After that it takes no
 * new groups: rows of other groups pass through as they are, while the frequent groups, which tend to come first, go on
 * being folded. So a hot group leaves each mapper as a few rows. When the keys move on, as in a sorted file, the table
 * is emptied and starts again.
 */
record PartialAggregate(GroupRows shape) implements Step {
    /** Past this size a table leaves the cache, and each doubling must gain more. */
    private static final int CACHED_GROUPS = 24_000;

    private static final int FIRST_REVIEW = 12_000;
    /** A table doubles again if its last doubling caught this part of the rows that it missed before. */
    private static final double WORTH_GROWING = 0.03;
    /** A closed table is judged by this many times its size in rows. */
    private static final int TRIAL = 8;
    /** A table that catches nothing for so many trials starts again, in case a frequent group has come late. */
    private static final int VAIN_TRIALS = 2;

    @Override
    public Sink open(Task task, Sink next) {
        return new Folding(shape, task, next);
    }

    @Override
    public int buffers() {
        return 1;
    }

    @Override
    public boolean optional() {
        return true;
    }

    private static final class Folding implements Sink {
        private final GroupRows shape;
        private final Workspace workspace;
        private final Sink next;
        private GroupTable table;
        private boolean closed;
        private int nextReview = FIRST_REVIEW;
        /** Since the last review: the rows seen, and those that met no group. */
        private long rows;

        private long misses;
        private int vainTrials;
        private double lastMissRate = 1;

        Folding(GroupRows shape, Workspace workspace, Sink next) {
            this.shape = shape;
            this.workspace = workspace;
            this.next = next;
            table = new GroupTable(shape, 0);
        }

        @Override
        public void accept(Batch batch) {
            rows += batch.rows();
            if (closed) {
                foldKnown(batch);
                return;
            }
            int before = table.size();
            table.add(batch);
            misses += table.size() - before;
            if (table.outgrows(workspace.memory())) {
                closed = true;
                review();
            } else if (table.size() >= nextReview) {
                closed = nextReview > FIRST_REVIEW
                        && (double) misses / rows
                                > lastMissRate * (1 - WORTH_GROWING * Math.max(1, nextReview / CACHED_GROUPS));
                nextReview *= 2;
                review();
            }
        }

        private void foldKnown(Batch batch) {
            Batch unknown = table.addKnown(batch);
            misses += unknown.rows();
            boolean outgrown = table.outgrows(2 * workspace.memory());
            boolean judged = rows >= (long) TRIAL * table.size();
            boolean movedOn = rows >= FIRST_REVIEW
                    && (double) misses / rows > Math.min(1.25 * lastMissRate, (1 + lastMissRate) / 2);
            if (outgrown
                    || (movedOn && (judged || lastMissRate < 0.8))
                    || (judged && misses > 0.98 * rows && ++vainTrials > VAIN_TRIALS)
                    || startsRun(unknown)) {
                restart();
                accept(unknown);
                return;
            }
            if (judged) {
                rows = 0;
                misses = 0;
            }
            if (unknown.rows() > 0) {
                next.accept(unknown);
            }
        }

        /** Whether one new key seems to fill the batch. */
        private boolean startsRun(Batch unknown) {
            if (unknown.rows() < 64) {
                return false;
            }
            long[] hashes = table.keys(unknown.gather(new int[] {0, unknown.rows() / 2, unknown.rows() - 1}, 3))
                    .hashes();
            return hashes[0] == hashes[1] && hashes[1] == hashes[2];
        }

        private void review() {
            lastMissRate = (double) misses / Math.max(1, rows);
            rows = 0;
            misses = 0;
        }

        private void restart() {
            table.emit(workspace, next::accept);
            table = new GroupTable(shape, 0);
            closed = false;
            vainTrials = 0;
            nextReview = FIRST_REVIEW;
            review();
        }

        @Override
        public void finish() {
            restart();
            next.finish();
        }
    }
}
