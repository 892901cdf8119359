package io.unskew.job;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Java serialization between the client and its tasks, held to Unskew's own classes and the JDK's plain values. */
final class Wire {
    private static final ObjectInputFilter ALLOWED = ObjectInputFilter.Config.createFilter(String.join(
            ";",
            "io.unskew.**",
            "java.lang.*",
            "java.math.*",
            "java.time.*",
            "java.util.*",
            "java.net.URI",
            Path.class.getName(),
            "!*"));

    private Wire() {}

    static byte[] encode(Serializable value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings("BanSerializableRead")
    static <T> T decode(byte[] bytes, Class<T> type) throws IOException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            in.setObjectInputFilter(ALLOWED);
            return type.cast(in.readObject());
        } catch (ClassNotFoundException e) {
            throw new IOException("the client and its tasks run different versions of Unskew", e);
        }
    }

    static <T> T read(Configuration conf, Path file, Class<T> type) throws IOException {
        try (InputStream in = file.getFileSystem(conf).open(file)) {
            return decode(in.readAllBytes(), type);
        }
    }

    static void write(Configuration conf, Path file, Serializable value) throws IOException {
        try (OutputStream out = file.getFileSystem(conf).create(file)) {
            out.write(encode(value));
        }
    }

    /** For assertions: embedded jobs pass objects by reference, and tests must still catch one that cannot travel. */
    static boolean travels(Serializable value) throws IOException {
        return decode(encode(value), Serializable.class) != null;
    }
}
