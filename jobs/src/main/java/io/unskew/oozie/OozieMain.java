package io.unskew.oozie;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The main class of a {@code <java>} action. Oozie's launcher does not start on Java 25, so this class is compiled for
 * 17, and runs {@link OozieAction} in the JDK that the system property {@code unskew.java.home} names.
 */
public final class OozieMain {
    private static final String JAVA_HOME = "unskew.java.home";

    private OozieMain() {}

    /** Returns or throws. The launcher takes an exception's message as the action's error. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Path java = Path.of(System.getProperty(JAVA_HOME, System.getProperty("java.home")), "bin", "java");
        String way = ". Name a JDK 25 with <java-opt>-D" + JAVA_HOME + "=DIR</java-opt>.";
        if (!Files.isExecutable(java)) {
            throw new IOException("unskew: this node has no " + java + way);
        }
        Path error = Path.of("unskew-error.txt").toAbsolutePath();
        List<String> command = new ArrayList<>(List.of(java.toString(), "-cp", System.getProperty("java.class.path")));
        // The two JVMs share the launcher's container, and the launcher itself needs little.
        command.add("-Xmx" + Runtime.getRuntime().maxMemory());
        command.add("--enable-native-access=ALL-UNNAMED");
        command.add("-D" + OozieAction.ERROR_FILE + "=" + error);
        for (String key : System.getProperties().stringPropertyNames()) {
            if (key.startsWith("oozie.") || key.startsWith("java.security.krb5.") || key.equals("java.io.tmpdir")) {
                command.add("-D" + key + "=" + System.getProperty(key));
            }
        }
        command.add("io.unskew.oozie.OozieAction");
        command.addAll(List.of(args));

        Process child = new ProcessBuilder(command).inheritIO().start();
        Runtime.getRuntime().addShutdownHook(new Thread(child::destroy));
        int status = child.waitFor();
        if (status == 0) {
            return;
        }
        // OozieAction makes the file first of all, so without it that class never loaded.
        if (!Files.exists(error)) {
            throw new IOException("unskew: " + java + " could not start Unskew, which needs Java 25" + way);
        }
        String message = Files.readString(error);
        throw new IOException(
                "unskew: " + (message.isEmpty() ? "exit status " + status + ". See the launcher's stderr." : message));
    }
}
