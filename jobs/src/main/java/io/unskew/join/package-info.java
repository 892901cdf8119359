/** Joins: the hash join that spills, its reduce-side and map-side forms, and the routing of hot keys. */
@NullMarked
package io.unskew.join;

import org.jspecify.annotations.NullMarked;
