package io.unskew.catalog;

import io.unskew.data.UsageException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The Metastore's settings: those of the command line, over those of the hive-site.xml that Hive itself would read. */
final class HiveSite {
    private static final String FILE = "hive-site.xml";
    private static final int DEFAULT_PORT = 9083;

    private final Configuration conf;
    private final Configuration site = new Configuration(false);

    HiveSite(Configuration conf) {
        this.conf = conf;
        URL onClassPath = conf.getResource(FILE);
        Optional<java.nio.file.Path> installed = Stream.of(folder("HIVE_CONF_DIR", ""), folder("HIVE_HOME", "conf"))
                .flatMap(Optional::stream)
                .filter(Files::isRegularFile)
                .findFirst();
        if (onClassPath != null) {
            site.addResource(onClassPath);
        } else {
            installed.ifPresent(file -> site.addResource(new Path(file.toUri())));
        }
    }

    /** Returns the Metastore, if one is named anywhere. Nothing of Thrift is loaded unless one is. */
    static @Nullable TableStore metastore(Configuration conf, @Nullable String given) {
        HiveSite settings = new HiveSite(conf);
        String uris = given != null
                ? given
                : settings.get("uris").or(() -> settings.get("thrift.uris")).orElse("");
        if (uris.isBlank()) {
            return null;
        }
        List<URI> servers = Arrays.stream(uris.split(",", -1))
                .map(uri -> server(uri.strip()))
                .toList();
        return Metastore.at(conf, settings, servers);
    }

    /** Takes a key without its prefix, which is {@code hive.metastore.} or, since Hive 3, also {@code metastore.}. */
    Optional<String> get(String key) {
        return Stream.of(conf, site)
                .flatMap(source ->
                        Stream.of("metastore.", "hive.metastore.").map(prefix -> source.getTrimmed(prefix + key, "")))
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    boolean isOn(String key) {
        return get(key).map(Boolean::parseBoolean).orElse(false);
    }

    static int port(URI server) {
        return server.getPort() < 0 ? DEFAULT_PORT : server.getPort();
    }

    private static URI server(String text) {
        if (!text.matches("thrift://([\\w.-]+|\\[[0-9a-fA-F:]+])(:\\d{1,5})?/?")
                || URI.create(text).getHost() == null) {
            throw new UsageException("'" + text + "' is not a Metastore's address. Use thrift://HOST:PORT.");
        }
        return URI.create(text);
    }

    private static Optional<java.nio.file.Path> folder(String variable, String below) {
        return Optional.ofNullable(System.getenv(variable)).map(home -> java.nio.file.Path.of(home, below, FILE));
    }
}
