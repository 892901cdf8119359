package io.unskew.commit;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.CRC32C;

/**
 * The process behind a run.
 *
 * @param machine equal for processes that see the same process ids
 * @param started tells the process from a later one with its id
 */
public record Owner(String machine, long pid, String started) {
    private static final java.nio.file.Path PROC = java.nio.file.Path.of("/proc/self");
    private static final boolean LINUX = Files.exists(PROC);
    /** The place of {@code starttime} among the fields that follow the command's name in {@code /proc/PID/stat}. */
    private static final int START_FIELD = 19;

    public static final Owner SELF = self();

    private static Owner self() {
        try {
            // Containers may share a host name but not process ids, and /proc may hide other users' processes.
            String machine = LINUX
                    ? Files.readAllLines(PROC.resolveSibling("sys/kernel/random/boot_id"))
                                    .getFirst()
                            + Files.readSymbolicLink(PROC.resolve("ns/pid"))
                    : InetAddress.getLocalHost().getHostName();
            long pid = ProcessHandle.current().pid();
            return new Owner(
                    digest(machine + System.getProperty("user.name")),
                    pid,
                    startOf(pid).orElse("0"));
        } catch (IOException _) {
            // Nobody else can then tell whether this process lives, and the lease decides.
            return new Owner(digest(UUID.randomUUID().toString()), 0, "0");
        }
    }

    static String digest(String text) {
        CRC32C crc = new CRC32C();
        crc.update(text.getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }

    public boolean isHere() {
        return machine.equals(SELF.machine);
    }

    public boolean isSelf() {
        return isHere() && pid == SELF.pid && started.equals(SELF.started);
    }

    /** Answers only for an owner that {@link #isHere}. */
    public boolean isRunning() {
        return startOf(pid).equals(Optional.of(started));
    }

    private static Optional<String> startOf(long pid) {
        if (!LINUX) {
            return ProcessHandle.of(pid)
                    .flatMap(process -> process.info().startInstant())
                    .map(start -> Long.toString(start.toEpochMilli()));
        }
        // ProcessHandle counts a killed process as alive until it is reaped, and its start moves with the clock.
        try {
            String stat = Files.readString(PROC.resolveSibling(pid + "/stat"), StandardCharsets.ISO_8859_1);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return fields[0].equals("Z") ? Optional.empty() : Optional.of(fields[START_FIELD]);
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
