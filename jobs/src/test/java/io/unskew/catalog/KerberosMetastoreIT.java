package io.unskew.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.unskew.data.UnskewException;
import java.net.URI;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Metastore that takes only Kerberos tickets and its own delegation tokens. */
class KerberosMetastoreIT {
    @TempDir
    static Path home;

    private static MiniKdc kdc;
    private static MetastoreServer server;
    private static Configuration conf;
    private static UserGroupInformation analyst;

    @BeforeAll
    static void start() throws Exception {
        Properties settings = MiniKdc.createConf();
        settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "localhost");
        kdc = new MiniKdc(settings, home.toFile());
        kdc.start();
        Path keytab = home.resolve("all.keytab");
        kdc.createPrincipal(keytab.toFile(), "hive/localhost", "analyst");
        server = MetastoreServer.start(
                home,
                Map.of(
                        "hadoop.security.authentication", "kerberos",
                        "hadoop.rpc.protection", "privacy",
                        "hive.metastore.sasl.enabled", "true",
                        "hive.metastore.kerberos.principal", "hive/localhost@" + kdc.getRealm(),
                        "hive.metastore.kerberos.keytab.file", keytab.toString()),
                "-Djava.security.krb5.conf=" + kdc.getKrb5conf());
        conf = new Configuration();
        conf.addResource(server.hiveSite().toUri().toURL());
        UserGroupInformation.setConfiguration(conf);
        analyst = UserGroupInformation.loginUserFromKeytabAndReturnUGI("analyst", keytab.toString());
    }

    @AfterAll
    static void stop() {
        server.close();
        kdc.stop();
        UserGroupInformation.reset();
    }

    private static List<String> databasesSeenBy(UserGroupInformation user) throws Exception {
        return user.doAs((PrivilegedExceptionAction<List<String>>) () -> Catalog.open(
                        conf, new CatalogOptions(List.of(), null, null, ReadOptions.NONE), () -> null, _ -> {})
                .databases());
    }

    @Test
    void aTicketIsEnough() throws Exception {
        assertThat(databasesSeenBy(analyst)).containsExactly("default");
    }

    @Test
    void aDelegationTokenIsEnough() throws Exception {
        MetastoreClient client = new MetastoreClient(conf, new HiveSite(conf), List.of(URI.create(server.uri())));
        Token<TokenIdentifier> token = new Token<>();
        token.decodeFromUrlString(analyst.doAs((PrivilegedExceptionAction<String>)
                () -> client.call("get a token", hive -> hive.getDelegationToken("analyst", "analyst"))));
        UserGroupInformation launcher = UserGroupInformation.createRemoteUser("analyst");
        launcher.addToken(token);

        assertThat(databasesSeenBy(launcher)).containsExactly("default");
    }

    @Test
    void withNeitherTheErrorSaysWhatIsMissing() {
        assertThatThrownBy(() -> databasesSeenBy(UserGroupInformation.createRemoteUser("stranger")))
                .isInstanceOf(UnskewException.class)
                .hasMessageContaining("Kerberos ticket or a token");
    }
}
