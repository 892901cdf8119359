package io.unskew.data;

/** Reads booleans. */
final class BooleanParser extends ScalarParser {
    private final Rule rule;

    BooleanParser(Type type, Rule rule) {
        super(type);
        this.rule = rule;
    }

    @Override
    boolean read(byte[] data, int from, int to) {
        boolean no = isWord(data, from, to, "false");
        if (rule == Rule.CAST) {
            no |= isWord(data, from, to, "off")
                    || isWord(data, from, to, "no")
                    || (to - from == 1 && data[from] == '0');
        }
        low = no ? 0 : 1;
        return type.kind() == Type.Kind.BOOLEAN && (no || rule == Rule.CAST || isWord(data, from, to, "true"));
    }
}
