package org.apache.oozie.action.hadoop.security;

/** Stands in for the launcher's security manager, which Java 25 cannot install. It traps nothing. */
public class LauncherSecurityManager {
    public void enable() {}

    public void disable() {}

    public boolean getExitInvoked() {
        return false;
    }

    public int getExitCode() {
        return 0;
    }
}
