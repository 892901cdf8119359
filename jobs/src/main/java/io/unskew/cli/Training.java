package io.unskew.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;

/** Runs the commands of {@code training.txt} on made-up tables, while the JDK records its start-up cache. */
final class Training {
    private static final int ORDERS = 150_000;
    private static final int CUSTOMERS = 5_000;

    private Training() {}

    public static void main(String[] args) throws IOException {
        LogManager.getLoggerRepository().setThreshold(Level.OFF);
        Path folder = Files.createTempDirectory("unskew-training");
        int failed = 0;
        try (InputStream commands = Objects.requireNonNull(Training.class.getResourceAsStream("training.txt"))) {
            writeTables(folder);
            for (String command : new String(commands.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList()) {
                System.err.println(command);
                String[] words = Stream.of(command.split("\\|", -1))
                        .map(word -> word.replace("@", folder.toString()))
                        .toArray(String[]::new);
                failed |= new Unskew(OutputStream.nullOutputStream(), System.err).run(words);
            }
        } finally {
            FileUtil.fullyDelete(folder.toFile());
        }
        System.exit(failed | new Unskew().run(new String[] {"--help"}));
    }

    private static void writeTables(Path folder) throws IOException {
        Random random = new Random(1);
        try (PrintWriter orders = new PrintWriter(Files.newBufferedWriter(folder.resolve("orders.csv")))) {
            orders.println("id,customer,url,amount,day");
            for (int id = 0; id < ORDERS; id++) {
                int customer = random.nextInt(3) == 0 ? 1 : random.nextInt(2 * CUSTOMERS);
                orders.println(id + "," + (id % 50 == 0 ? "" : customer) + ",/item/" + random.nextInt(ORDERS) + ","
                        + random.nextInt(1000) + "." + random.nextInt(10, 100) + ",2026-01-0" + random.nextInt(1, 5));
            }
        }
        try (PrintWriter customers = new PrintWriter(Files.newBufferedWriter(folder.resolve("customers.csv")))) {
            customers.println("customer,name");
            for (int customer = 0; customer < CUSTOMERS; customer++) {
                customers.println(customer + ",name " + customer % 100);
            }
        }
    }
}
