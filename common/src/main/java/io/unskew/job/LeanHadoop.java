package io.unskew.job;

import java.io.IOException;
import java.net.URL;
import org.apache.hadoop.metrics2.MetricsSink;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.metrics2.lib.MetricsAnnotations;
import org.jspecify.annotations.Nullable;

/**
 * Calls into Hadoop without two costs that outweigh a small job: starting the metrics system with JMX, and parsing
 * 400 KB of defaults for each {@code new Configuration()}. Threads started in the call stay without those defaults.
 */
final class LeanHadoop {
    interface Call<T> {
        T call() throws IOException;
    }

    private static final ClassLoader NO_DEFAULTS = new ClassLoader(LeanHadoop.class.getClassLoader()) {
        @Override
        public @Nullable URL getResource(String name) {
            if (name.equals("core-default.xml")) {
                return LeanHadoop.class.getResource("embedded-default.xml");
            }
            return name.endsWith("-default.xml") ? null : super.getResource(name);
        }
    };

    private LeanHadoop() {}

    static synchronized <T> T call(Call<T> call) throws IOException {
        Thread thread = Thread.currentThread();
        ClassLoader loader = thread.getContextClassLoader();
        MetricsSystem metrics = DefaultMetricsSystem.setInstance(new NoMetrics());
        thread.setContextClassLoader(NO_DEFAULTS);
        try {
            return call.call();
        } finally {
            thread.setContextClassLoader(loader);
            DefaultMetricsSystem.setInstance(metrics);
        }
    }

    private static final class NoMetrics extends MetricsSystem {
        @Override
        public MetricsSystem init(String prefix) {
            return this;
        }

        /** Registering is also what creates a source's counters. */
        @Override
        public <T> T register(String name, String description, T source) {
            MetricsAnnotations.makeSource(source);
            return source;
        }

        @Override
        public <T extends MetricsSink> T register(String name, String description, T sink) {
            return sink;
        }

        @Override
        public void register(Callback callback) {}

        @Override
        public void unregisterSource(String name) {}

        @Override
        public @Nullable MetricsSource getSource(String name) {
            return null;
        }

        @Override
        public void publishMetricsNow() {}

        @Override
        public boolean shutdown() {
            return true;
        }

        @Override
        public void start() {}

        @Override
        public void stop() {}

        @Override
        public void startMetricsMBeans() {}

        @Override
        public void stopMetricsMBeans() {}

        @Override
        public String currentConfig() {
            return "";
        }
    }
}
