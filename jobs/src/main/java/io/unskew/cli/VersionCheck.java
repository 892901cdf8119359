package io.unskew.cli;

/** The jar's main class. It is compiled for Java 17, so that a {@code hadoop} command on an older JDK gets a message. */
public final class VersionCheck {
    private static final int NEEDED = 25;

    private VersionCheck() {}

    public static void main(String[] args) {
        if (Runtime.version().feature() < NEEDED) {
            System.err.println("unskew: " + System.getProperty("java.home") + " is Java "
                    + Runtime.version().feature()
                    + ", and Unskew needs " + NEEDED + ". Run hadoop with JAVA_HOME set to JDK " + NEEDED
                    + " (hadoop-env.sh may override it). The cluster itself can stay as it is: see --task-jdk.");
            System.exit(1);
        }
        Main.main(args);
    }
}
