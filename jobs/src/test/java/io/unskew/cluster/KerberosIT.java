package io.unskew.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.unskew.cluster.HoldingFileSystem.Gate;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.junit.jupiter.api.Test;

class KerberosIT {
    private static final String PASSWORD = "correct-horse-battery";

    @Test
    void twoJobsRunOnDelegationTokensAloneAndLeakNothing() throws Exception {
        skipNativeOwnerCheck();
        java.nio.file.Path realm = MiniCluster.freshFolder("realm");
        MiniKdc kdc = new MiniKdc(MiniKdc.createConf(), realm.toFile());
        kdc.start();
        try (MiniCluster cluster =
                new MiniCluster("kerberos", secure(kdc, realm), "-Djava.security.krb5.conf=" + kdc.getKrb5conf())) {
            Shop shop = new Shop();
            shop.write(cluster, "/shop/orders", "/shop/customers");
            cluster.fs.mkdirs(new Path("/secret"));
            java.nio.file.Path report = realm.resolve("report.json");
            List<String> command = Stream.concat(
                            Shop.twoJobs("/secret/out").stream(),
                            Stream.of(
                                    "--verbose",
                                    "--report",
                                    report.toString(),
                                    "-Dfs.s3a.secret.key=" + PASSWORD,
                                    "-Dmapreduce.jobhistory.address=",
                                    "-Dmapreduce.job.encrypted-intermediate-data=true"))
                    .toList();
            cluster.clientEnvironment.put(
                    "KRB5CCNAME", realm.resolve("no-ticket").toString());
            assertThat(cluster.submit(command).exits(1)).contains("KERBEROS");

            Credentials tokens = delegationTokens(cluster);
            tokens.writeTokenStorageFile(new Path(realm.resolve("tokens").toUri()), cluster.conf);
            cluster.clientEnvironment.put(
                    UserGroupInformation.HADOOP_TOKEN_FILE_LOCATION,
                    realm.resolve("tokens").toString());
            Gate gate = new Gate(realm, "r_000000_0");
            String said;
            try (Launch run = cluster.submit(gate.before(command))) {
                run.awaitRunning("a reducer has written", gate::isHolding);
                assertPrivate(cluster, "/secret");
                assertPrivate(cluster, MiniCluster.STAGING + "/" + System.getProperty("user.name"));
                gate.open("");
                said = run.exits(0);
            }

            assertThat(cluster.rows("/secret/out")).containsExactlyInAnyOrderElementsOf(shop.totals());
            assertThat(cluster.applications()).hasSize(2);
            List<String> secrets = new ArrayList<>(List.of(PASSWORD));
            for (Token<?> token : tokens.getAllTokens()) {
                secrets.addAll(List.of(
                        token.encodeToUrlString(),
                        HexFormat.of().formatHex(token.getPassword()),
                        Base64.getEncoder().encodeToString(token.getPassword())));
            }
            assertThat(said + Files.readString(report) + containerLogs(cluster)).doesNotContain(secrets);
        } finally {
            kdc.stop();
        }
    }

    private static Configuration secure(MiniKdc kdc, java.nio.file.Path realm) throws Exception {
        File keytab = realm.resolve("services.keytab").toFile();
        String name = System.getProperty("user.name") + "/localhost";
        kdc.createPrincipal(keytab, name, "HTTP/localhost");
        String principal = name + "@" + kdc.getRealm();
        Configuration conf = new Configuration();
        conf.set("hadoop.security.authentication", "kerberos");
        for (String daemon : List.of("dfs.namenode", "dfs.datanode")) {
            conf.set(daemon + ".kerberos.principal", principal);
            conf.set(daemon + ".keytab.file", keytab.getPath());
        }
        for (String daemon : List.of("yarn.resourcemanager", "yarn.nodemanager", "mapreduce.jobhistory")) {
            conf.set(daemon + ".principal", principal);
            conf.set(daemon + ".keytab", keytab.getPath());
        }
        conf.set("dfs.web.authentication.kerberos.principal", "HTTP/localhost@" + kdc.getRealm());
        conf.setBoolean("dfs.block.access.token.enable", true);
        // Lets a data node start without root's ports or HTTPS.
        conf.setBoolean("ignore.secure.ports.for.testing", true);
        UserGroupInformation.setConfiguration(conf);
        UserGroupInformation.loginUserFromKeytab(principal, keytab.getPath());
        return conf;
    }

    private static Credentials delegationTokens(MiniCluster cluster) throws Exception {
        String renewer = UserGroupInformation.getLoginUser().getUserName();
        Credentials tokens = new Credentials();
        cluster.fs.addDelegationTokens(renewer, tokens);
        Text service = ClientRMProxy.getRMDelegationTokenService(cluster.conf);
        tokens.addToken(
                service, ConverterUtils.convertFromYarn(cluster.yarn.getRMDelegationToken(new Text(renewer)), service));
        return tokens;
    }

    /** Every file below the folder that has data is inside a folder that only its owner can enter. */
    private static void assertPrivate(MiniCluster cluster, String folder) throws IOException {
        Map<String, FileStatus> tree = cluster.tree(folder);
        List<String> closed = tree.keySet().stream()
                .filter(path -> tree.get(path)
                                .getPermission()
                                .getGroupAction()
                                .or(tree.get(path).getPermission().getOtherAction())
                        == FsAction.NONE)
                .toList();
        assertThat(closed).isNotEmpty();
        tree.forEach((path, status) -> assertThat(
                        status.getLen() == 0 || closed.stream().anyMatch(path::startsWith))
                .as(path)
                .isTrue());
    }

    private static String containerLogs(MiniCluster cluster) throws IOException {
        StringBuilder text = new StringBuilder();
        for (String folder : cluster.logFolders()) {
            try (Stream<java.nio.file.Path> files = Files.walk(java.nio.file.Path.of(folder))) {
                for (java.nio.file.Path log : files.filter(
                                file -> file.getFileName().toString().matches("syslog.*|std(out|err)"))
                        .toList()) {
                    text.append(Files.readString(log, StandardCharsets.ISO_8859_1));
                }
            }
        }
        assertThat(text).contains("YarnChild");
        return text.toString();
    }

    /**
     * A secure node manager checks the owner of each map output through libhadoop, which Maven does not have. This
     * loads the class that does so with security read as off. Authentication, the shuffle's included, is untouched.
     */
    private static void skipNativeOwnerCheck() throws Exception {
        try (InputStream in = Text.class.getResourceAsStream("SecureIOUtils.class")) {
            byte[] changed = ClassFile.of()
                    .transformClass(
                            ClassFile.of().parse(in.readAllBytes()),
                            ClassTransform.transformingMethodBodies((code, element) -> {
                                if (element instanceof InvokeInstruction call
                                        && call.name().equalsString("isSecurityEnabled")) {
                                    code.iconst_0();
                                } else {
                                    code.with(element);
                                }
                            }));
            MethodHandles.privateLookupIn(Text.class, MethodHandles.lookup()).defineClass(changed);
        }
    }
}
