package io.unskew.table.columnar;

import io.unskew.table.Storage;
import java.util.Map;
import java.util.Optional;

/**
 * What Hive and Spark note in a Parquet or Avro file about how they stored time.
 *
 * @param metadata the file's key-value pairs
 */
public record WriterMarks(Map<String, String> metadata, Storage storage) {
    public static final String TIME_ZONE = "writer.time.zone";
    public static final String LEGACY_OFFSETS = "writer.zone.conversion.legacy";

    private static final String SPARK_VERSION = "org.apache.spark.version";

    /**
     * Returns the meaning of dates, and of timestamps that count from 1970.
     *
     * @param prolepticKey where Hive notes its calendar in this format
     * @param hybridByDefault the calendar of a file that does not say
     */
    public StoredTime time(String prolepticKey, boolean hybridByDefault) {
        String proleptic = metadata.get(prolepticKey);
        return withCalendar(
                proleptic != null
                        ? !Boolean.parseBoolean(proleptic)
                        : sparkIsHybrid(3, 0, "org.apache.spark.legacyDateTime").orElse(hybridByDefault));
    }

    /** Returns the meaning of Parquet's INT96 timestamps, for which Hive always uses the hybrid calendar. */
    public StoredTime int96(boolean hybridByDefault) {
        return withCalendar(sparkIsHybrid(3, 1, "org.apache.spark.legacyINT96").orElse(hybridByDefault));
    }

    public boolean isSpark() {
        return metadata.containsKey(SPARK_VERSION);
    }

    private StoredTime withCalendar(boolean hybrid) {
        String recorded = metadata.get(TIME_ZONE);
        String legacy = metadata.get(LEGACY_OFFSETS);
        return new StoredTime(
                recorded == null ? StoredTime.defaultZone(storage) : StoredTime.zoneOf(recorded),
                legacy == null ? recorded == null && hybrid : Boolean.parseBoolean(legacy),
                hybrid);
    }

    /** Spark is proleptic from the given version on, unless it left the given mark. */
    private Optional<Boolean> sparkIsHybrid(int major, int minor, String legacyKey) {
        return Optional.ofNullable(metadata.get(SPARK_VERSION))
                .map(version -> version.compareTo(major + "." + minor) < 0 || metadata.containsKey(legacyKey));
    }
}
