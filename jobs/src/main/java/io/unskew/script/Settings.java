package io.unskew.script;

import io.unskew.data.Type;
import io.unskew.data.UnskewException;
import io.unskew.data.ValueText;
import io.unskew.expr.QueryTime;
import io.unskew.plan.Tuning;
import io.unskew.run.RunOptions;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What SET statements have done to the options of the jobs. */
final class Settings {
    /** Unskew always does what these ask for, and works the numbers out from a sample. */
    private static final Set<String> AUTOMATIC = Set.of(
            "hive.optimize.skewjoin",
            "hive.skewjoin.key",
            "hive.groupby.skewindata",
            "hive.groupby.mapaggr.checkinterval");

    private static final int MOST_REDUCERS = 100_000;

    private final Driver driver;
    private final Mode mode;
    private final RunOptions start;
    private final Map<String, String> values = new TreeMap<>();
    private final Map<String, Boolean> merges = new HashMap<>();
    private final Set<String> ignored = new LinkedHashSet<>();
    private int reducers;
    private int maxReducers;
    private long targetSize;
    private long mergeBelow;
    private ZoneId zone = QueryTime.current().zone();

    Settings(Driver driver, Mode mode) {
        this.driver = driver;
        this.mode = mode;
        start = driver.options();
        reducers = start.tuning().reducers();
        maxReducers = start.tuning().maxReducers();
        targetSize = start.targetSize();
        mergeBelow = start.mergeBelow();
    }

    void apply(Setting setting) throws IOException {
        String key = setting.key();
        String value = setting.value();
        if (value == null) {
            show(key);
            return;
        }
        values.put(key, value);
        switch (key) {
            case "mapred.reduce.tasks", "mapreduce.job.reduces" ->
                reducers = (int) Math.max(0, number(key, value, -1, MOST_REDUCERS));
            case "hive.exec.reducers.max" -> maxReducers = (int) number(key, value, 1, MOST_REDUCERS);
            case "hive.local.time.zone" -> zone = zone(value);
            case "hive.merge.size.per.task" -> targetSize = number(key, value, 1, Long.MAX_VALUE);
            case "hive.merge.smallfiles.avgsize" -> mergeBelow = number(key, value, 0, Long.MAX_VALUE);
            case "hive.merge.mapfiles", "hive.merge.mapredfiles", "hive.merge.tezfiles", "hive.merge.sparkfiles" ->
                merges.put(key, truth(key, value));
            default -> {
                if (key.startsWith("hive.")) {
                    if (!AUTOMATIC.contains(key)) {
                        ignored.add(key);
                    }
                } else if (!key.contains(":") && mode != Mode.REHEARSE) {
                    driver.cluster().conf().set(key, value);
                }
            }
        }
    }

    RunOptions options() {
        Tuning tuning = start.tuning();
        boolean merge = merges.isEmpty() || merges.containsValue(true);
        return new RunOptions(
                new Tuning(reducers, maxReducers, tuning.strategy(), tuning.balance(), tuning.hotKeys()),
                start.badRows(),
                start.maxBadRows(),
                start.maxBadShare(),
                targetSize,
                merge ? mergeBelow : 0,
                start.seed());
    }

    /** The zone in which seconds since 1970 become clock times. */
    ZoneId zone() {
        return zone;
    }

    void reportIgnored() {
        if (mode != Mode.REHEARSE && !ignored.isEmpty()) {
            driver.say("Ignored, since they tune Hive itself: " + String.join(", ", ignored));
        }
    }

    /** Shows only what the script has set, since Hadoop's configuration may hold passwords. */
    private void show(String key) {
        if (mode == Mode.RUN) {
            for (String name : key.isEmpty() || key.equals("-v") ? values.keySet() : Set.of(key)) {
                driver.say(
                        values.containsKey(name) ? name + "=" + values.get(name) : name + " is not set by this script");
            }
        }
    }

    private static ZoneId zone(String name) {
        try {
            return name.equalsIgnoreCase("LOCAL") ? ZoneId.systemDefault() : ZoneId.of(name, ZoneId.SHORT_IDS);
        } catch (DateTimeException e) {
            throw new UnskewException("'%s' is not a time zone. Use a name such as Asia/Shanghai.".formatted(name), e);
        }
    }

    private static long number(String key, String value, long least, long most) {
        if (ValueText.parse(Type.BIGINT, value) instanceof Long number && number >= least && number <= most) {
            return number;
        }
        throw new UnskewException(
                "%s must be a whole number from %d to %d, not '%s'.".formatted(key, least, most, value));
    }

    private static boolean truth(String key, String value) {
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new UnskewException("%s must be true or false, not '%s'.".formatted(key, value));
        }
        return Boolean.parseBoolean(value);
    }
}
