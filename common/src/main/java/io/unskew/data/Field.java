package io.unskew.data;

import java.io.Serializable;

/** A named, typed column. The name keeps its letter case, which lookups ignore. */
public record Field(String name, Type type) implements Serializable {
    @Override
    public String toString() {
        return name + " " + type;
    }
}
