package io.unskew.catalog;

import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import io.unskew.data.UnskewException;
import java.io.IOException;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.RealmCallback;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SaslPropertiesResolver;
import org.apache.hadoop.security.SaslRpcServer;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.apache.thrift.transport.layered.TFramedTransport;

/**
 * Calls to a Metastore over Thrift. Each gets a connection of its own: hours of jobs may pass between two calls, and
 * an idle connection would not last.
 */
final class MetastoreClient {
    private static final String TOKEN_KIND = "HIVE_DELEGATION_TOKEN";
    private static final int CONNECT_MILLIS = 20_000;

    private final Configuration conf;
    private final HiveSite settings;
    private final List<URI> servers;

    interface Call<T> {
        T on(ThriftHiveMetastore.Iface metastore) throws TException, IOException;
    }

    interface Change {
        void on(ThriftHiveMetastore.Iface metastore) throws TException, IOException;
    }

    MetastoreClient(Configuration conf, HiveSite settings, List<URI> servers) {
        this.conf = conf;
        this.settings = settings;
        this.servers = servers;
    }

    /** @param purpose what could not be done, as in "read table log" */
    <T> T call(String purpose, Call<T> call) throws IOException {
        try (TTransport transport = connect()) {
            ThriftHiveMetastore.Iface metastore = new ThriftHiveMetastore.Client(
                    settings.isOn("thrift.compact.protocol.enabled")
                            ? new TCompactProtocol(transport)
                            : new TBinaryProtocol(transport));
            if (!usesSasl()) {
                UserGroupInformation user = UserGroupInformation.getCurrentUser();
                metastore.setUgi(user.getUserName(), List.of());
            }
            return call.on(metastore);
        } catch (TTransportException e) {
            String hint = usesSasl() ? "" : " If it uses Kerberos, pass its hive-site.xml with -conf.";
            throw new UnskewException(
                    "cannot %s: the Metastore broke off (%s).%s".formatted(purpose, reason(e), hint), e);
        } catch (TException e) {
            throw new UnskewException("cannot %s in the Metastore: %s".formatted(purpose, reason(e)), e);
        }
    }

    void change(String purpose, Change change) throws IOException {
        call(purpose, metastore -> {
            change.on(metastore);
            return true;
        });
    }

    private boolean usesSasl() {
        return settings.isOn("sasl.enabled");
    }

    private TTransport connect() throws IOException {
        if (settings.isOn("use.SSL")
                || settings.get("client.transport.mode").orElse("").equalsIgnoreCase("http")) {
            throw new UnskewException(
                    "the Metastore is set up for TLS or HTTP, and Unskew speaks only plain or SASL Thrift."
                            + " Pass the tables' DDL with --ddl.");
        }
        List<String> failures = new ArrayList<>();
        for (URI server : servers) {
            try {
                return open(server);
            } catch (TTransportException e) {
                failures.add(server + " (" + reason(e) + ")");
            }
        }
        throw new UnskewException("cannot reach the Metastore at " + String.join(" or ", failures)
                + (usesSasl()
                        ? ". Check the address, and that you have a Kerberos ticket or a token."
                        : ". Check the address."));
    }

    private TTransport open(URI server) throws TTransportException, IOException {
        long timeout = conf.getTimeDurationHelper(
                "hive.metastore.client.socket.timeout",
                settings.get("client.socket.timeout").orElse("600s"),
                TimeUnit.SECONDS);
        TSocket socket = new TSocket(
                new TConfiguration(),
                server.getHost(),
                HiveSite.port(server),
                Math.clamp(TimeUnit.SECONDS.toMillis(timeout), 0, Integer.MAX_VALUE),
                CONNECT_MILLIS);
        TTransport transport = usesSasl()
                ? secured(socket, server.getHost())
                : settings.isOn("thrift.framed.transport.enabled") ? new TFramedTransport(socket) : socket;
        // Kerberos finds its ticket in the subject that runs the handshake.
        PrivilegedExceptionAction<Optional<TTransportException>> handshake = () -> {
            try {
                transport.open();
                return Optional.empty();
            } catch (TTransportException e) {
                socket.close();
                return Optional.of(e);
            }
        };
        try {
            Optional<TTransportException> failure =
                    UserGroupInformation.getCurrentUser().doAs(handshake);
            if (failure.isPresent()) {
                throw failure.get();
            }
            return transport;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while connecting to " + server, e);
        }
    }

    /** A delegation token comes first, because a process that was given one, as by Oozie, has no ticket. */
    private TTransport secured(TSocket socket, String host) throws TTransportException, IOException {
        Map<String, String> protection =
                SaslPropertiesResolver.getInstance(conf).getDefaultProperties();
        UserGroupInformation user = UserGroupInformation.getCurrentUser();
        Optional<String> signature = settings.get("token.signature");
        for (Token<?> token : user.getTokens()) {
            if (token.getKind().toString().equals(TOKEN_KIND)
                    && signature.map(token.getService().toString()::equals).orElse(true)) {
                return new TSaslClientTransport(
                        "DIGEST-MD5",
                        null,
                        null,
                        SaslRpcServer.SASL_DEFAULT_REALM,
                        protection,
                        answering(token),
                        socket);
            }
        }
        String principal = settings.get("client.kerberos.principal")
                .or(() -> settings.get("kerberos.principal"))
                .orElse("");
        String[] parts = SaslRpcServer.splitKerberosName(SecurityUtil.getServerPrincipal(principal, host));
        if (parts.length != 3) {
            throw new UnskewException(
                    "hive.metastore.kerberos.principal is '" + principal + "'. Use service/host@REALM.");
        }
        user.checkTGTAndReloginFromKeytab();
        return new TSaslClientTransport("GSSAPI", null, parts[0], parts[1], protection, null, socket);
    }

    private static CallbackHandler answering(Token<?> token) {
        Base64.Encoder base64 = Base64.getEncoder();
        return callbacks -> {
            for (Callback callback : callbacks) {
                switch (callback) {
                    case NameCallback name -> name.setName(base64.encodeToString(token.getIdentifier()));
                    case PasswordCallback password ->
                        password.setPassword(
                                base64.encodeToString(token.getPassword()).toCharArray());
                    case RealmCallback realm -> realm.setText(realm.getDefaultText());
                    default -> {}
                }
            }
        };
    }

    private static String reason(TException failure) {
        Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
        return String.valueOf(cause.getMessage()).lines().findFirst().orElse("no reason given");
    }
}
