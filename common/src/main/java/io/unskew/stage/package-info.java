/** A stage is one MapReduce job. Here are its description, which is all that reaches the tasks, and the tasks that run it. */
@NullMarked
package io.unskew.stage;

import org.jspecify.annotations.NullMarked;
