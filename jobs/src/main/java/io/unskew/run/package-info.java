/** Running a plan: sample, plan one job, submit it and repeat, then commit the outputs and report. */
@NullMarked
package io.unskew.run;

import org.jspecify.annotations.NullMarked;
