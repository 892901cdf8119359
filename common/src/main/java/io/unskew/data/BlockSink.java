package io.unskew.data;

/** A sink that keeps its rows packed, and so takes a block as it is. */
public interface BlockSink extends Sink {
    void accept(Block block);
}
