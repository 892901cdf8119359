/** What people and programs are told about a run: the summary, the explanation of a plan, and report files. */
@NullMarked
package io.unskew.report;

import org.jspecify.annotations.NullMarked;
