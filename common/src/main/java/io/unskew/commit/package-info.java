/**
 * Makes files appear in a table whole or not at all. {@link io.unskew.commit.Commit} publishes a job's output and
 * {@link io.unskew.commit.Rewrite} an in-place merge; both go through one journaled swap, which the next run undoes if
 * its owner died.
 */
@NullMarked
package io.unskew.commit;

import org.jspecify.annotations.NullMarked;
