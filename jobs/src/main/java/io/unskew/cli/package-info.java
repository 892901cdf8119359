/** The command line: options become plans and catalog calls, and results become rows, messages and an exit status. */
@NullMarked
package io.unskew.cli;

import org.jspecify.annotations.NullMarked;
