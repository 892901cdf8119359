package io.unskew.job;

import java.util.Map;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;

/** Tells what somebody chose, with {@code -D} or in a site file, from what Hadoop merely defaults to. */
final class Settings {
    private static final String OURS = "unskew-default.xml";

    private Settings() {}

    static boolean isChosen(Configuration conf, String key) {
        String[] sources = conf.getPropertySources(key);
        return conf.getRaw(key) != null && (sources == null || !sources[0].endsWith("-default.xml"));
    }

    /** Replaces Hadoop's default, and never a choice. */
    static void prefer(Configuration conf, String key, Object value) {
        if (!isChosen(conf, key)) {
            conf.set(key, value.toString(), OURS);
        }
    }

    /** Whether the value is one that {@link #prefer} set. */
    static boolean isPreferred(Configuration conf, String key) {
        String[] sources = conf.getPropertySources(key);
        return sources != null && sources[0].equals(OURS);
    }

    /**
     * Copies the settings that pass the test into a configuration that has no resources. An ordinary one parses all
     * its XML again whenever a class of Hadoop registers further defaults.
     */
    static Configuration detach(Configuration conf, Predicate<String> keep) {
        Configuration copy = new Configuration(false);
        copy.setClassLoader(conf.getClassLoader());
        for (Map.Entry<String, String> setting : conf) {
            String[] sources = conf.getPropertySources(setting.getKey());
            if (keep.test(setting.getKey())) {
                copy.set(setting.getKey(), setting.getValue(), sources == null ? null : sources[0]);
            }
        }
        return copy;
    }
}
