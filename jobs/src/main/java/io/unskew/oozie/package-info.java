/** Runs a command as an Oozie action: on the action's configuration and tokens, with its result as captured output. */
@NullMarked
package io.unskew.oozie;

import org.jspecify.annotations.NullMarked;
