package io.unskew.script;

/** What a pass over a script does. */
enum Mode {
    /** Binds every statement, and changes only a copy of the catalog. */
    REHEARSE,
    /** Rehearses, and prints the plan of each query. */
    EXPLAIN,
    RUN
}
