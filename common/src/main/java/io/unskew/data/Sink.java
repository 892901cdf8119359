package io.unskew.data;

import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Takes batches: an operator, the shuffle or a file writer. I/O failures are unchecked. */
public interface Sink {
    void accept(Batch batch);

    /** Called once, after the last batch. An operator passes on what it holds, then finishes the next sink. */
    void finish();

    /** Returns false once more rows would be ignored, so that a reader may stop early. */
    default boolean wantsMore() {
        return true;
    }

    /** A sink that has nothing to do at the end. */
    static Sink of(Consumer<Batch> consumer) {
        return new Sink() {
            @Override
            public void accept(Batch batch) {
                consumer.accept(batch);
            }

            @Override
            public void finish() {}
        };
    }

    /** A sink that changes each batch and holds nothing back. Batches that become empty are dropped. */
    static Sink mapping(UnaryOperator<Batch> change, Sink next) {
        return new Sink() {
            @Override
            public void accept(Batch batch) {
                Batch changed = change.apply(batch);
                if (changed.rows() > 0) {
                    next.accept(changed);
                }
            }

            @Override
            public void finish() {
                next.finish();
            }

            @Override
            public boolean wantsMore() {
                return next.wantsMore();
            }
        };
    }
}
