package io.unskew.cli;

import java.util.List;
import java.util.Objects;
import org.apache.hadoop.util.VersionInfo;

final class VersionCommand implements Command {
    @Override
    public String name() {
        return "version";
    }

    @Override
    public String summary() {
        return "Prints the versions of Unskew, Hadoop and Java";
    }

    @Override
    public String usage() {
        return "";
    }

    @Override
    public List<String> examples() {
        return List.of("unskew version");
    }

    @Override
    public List<Flag> flags() {
        return List.of();
    }

    @Override
    public void run(Session session) {
        String version = Objects.requireNonNullElse(getClass().getPackage().getImplementationVersion(), "(unpackaged)");
        session.println("Unskew " + version + ", Hadoop " + VersionInfo.getVersion() + ", Java " + Runtime.version());
    }
}
