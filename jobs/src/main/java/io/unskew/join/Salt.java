package io.unskew.join;

import java.io.Serializable;

/** One hot key: the rows of table {@code tag} are dealt over its slices, and each other table's are copied to all of them. */
public record Salt(int tag, int firstBucket, int slices) implements Serializable {}
