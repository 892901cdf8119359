package io.unskew.commit;

import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a run is doing to a table. It is the name of the run's folder, so one call publishes it and one listing shows
 * all of them.
 *
 * @param id sorts by the time at which runs began
 * @param scope a digest for each level of the partition that is written; empty for the whole table
 */
record Claim(String id, Kind kind, String scope, Owner owner) {
    private static final Pattern NAME =
            Pattern.compile("(\\w+)\\.(replace|append|merge|recover)\\.(\\w*)@(\\w+)-(\\d{1,18})-(\\d+)");
    /** Keeps the name within the 255 bytes that file systems allow. */
    private static final int MOST_LEVELS = 16;

    enum Kind {
        REPLACE,
        APPEND,
        MERGE,
        RECOVER
    }

    static Claim of(Kind kind, String folder) {
        String id = Long.toString(System.currentTimeMillis(), 36)
                + Integer.toString(ThreadLocalRandom.current().nextInt(36 * 36 * 36, 36 * 36 * 36 * 36), 36);
        StringBuilder scope = new StringBuilder();
        String[] levels = folder.isEmpty() ? new String[0] : folder.split("/", MOST_LEVELS + 1);
        for (int level = 0; level < Math.min(levels.length, MOST_LEVELS); level++) {
            scope.append(Owner.digest(levels[level]));
        }
        return new Claim(id, kind, scope.toString(), Owner.SELF);
    }

    static Optional<Claim> parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        Owner owner = new Owner(parts.group(4), Long.parseLong(parts.group(5)), parts.group(6));
        Kind kind = Kind.valueOf(parts.group(2).toUpperCase(Locale.ROOT));
        return Optional.of(new Claim(parts.group(1), kind, parts.group(3), owner));
    }

    String name() {
        String process = String.join("-", owner.machine(), Long.toString(owner.pid()), owner.started());
        return String.join(".", id, kind.name().toLowerCase(Locale.ROOT), String.join("@", scope, process));
    }

    /** A merge never holds up a writer: its swap leaves out whatever has changed. */
    boolean excludes(Claim other) {
        boolean overlap = scope.startsWith(other.scope) || other.scope.startsWith(scope);
        return switch (kind) {
            case REPLACE -> overlap && (other.kind == Kind.REPLACE || other.kind == Kind.APPEND);
            case APPEND -> overlap && other.kind == Kind.REPLACE;
            case MERGE -> other.kind == Kind.MERGE;
            case RECOVER -> false;
        };
    }

    boolean precedes(Claim other) {
        return id.compareTo(other.id) < 0;
    }
}
