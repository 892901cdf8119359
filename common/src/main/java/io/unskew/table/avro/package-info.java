/** Avro container files, decoded and encoded straight between the library's binary coders and columns. */
@NullMarked
package io.unskew.table.avro;

import org.jspecify.annotations.NullMarked;
