package io.unskew.cluster;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Skewed orders and their customers as CSV tables, with the rows that joining and grouping them must give. */
final class Shop {
    private static final int CUSTOMERS = 40;

    private record Order(int id, int customer, int amount) {}

    private final List<Order> orders;

    Shop() {
        Random random = new Random(7);
        orders = IntStream.range(0, 3000)
                .mapToObj(id ->
                        new Order(id, random.nextBoolean() ? 1 : random.nextInt(CUSTOMERS + 10), random.nextInt(100)))
                .toList();
    }

    private static String country(int customer) {
        return "country" + customer % 5;
    }

    /** The orders go into two files. */
    void write(MiniCluster cluster, String ordersFolder, String customersFolder) throws IOException {
        for (int half = 0; half < 2; half++) {
            int parity = half;
            cluster.write(
                    ordersFolder + "/orders-" + half + ".csv",
                    orders.stream()
                            .filter(order -> order.id % 2 == parity)
                            .map(order -> order.id + "," + order.customer + "," + order.amount + "\n")
                            .collect(Collectors.joining("", "order_id,customer_id,amount\n", "")));
        }
        cluster.write(
                customersFolder + "/customers.csv",
                IntStream.range(0, CUSTOMERS)
                        .mapToObj(customer -> customer + "," + country(customer) + "\n")
                        .collect(Collectors.joining("", "customer_id,country\n", "")));
    }

    static List<String> join(String output) {
        return List.of(
                "join",
                "/shop/orders",
                "/shop/customers",
                "--using",
                "customer_id",
                "--select",
                "order_id, amount, country",
                "--output",
                output);
    }

    static List<String> twoJobs(String output) {
        return List.of(
                "join",
                "/shop/orders",
                "/shop/customers",
                "--using",
                "customer_id",
                "--by",
                "country",
                "--select",
                "country, count(*) AS n, sum(amount) AS amount",
                "--strategy",
                "shuffle",
                "--reducers",
                "2",
                "--output",
                output);
    }

    private Stream<Order> matched() {
        return orders.stream().filter(order -> order.customer < CUSTOMERS);
    }

    List<String> orders() {
        return orders.stream()
                .map(order -> order.id + "," + order.customer + "," + order.amount)
                .toList();
    }

    List<String> joined() {
        return matched()
                .map(order -> order.id + "," + order.amount + "," + country(order.customer))
                .toList();
    }

    List<String> totals() {
        return matched()
                .collect(Collectors.groupingBy(
                        order -> country(order.customer), Collectors.summarizingInt(Order::amount)))
                .entrySet()
                .stream()
                .map(total -> total.getKey() + "," + total.getValue().getCount() + ","
                        + total.getValue().getSum())
                .toList();
    }
}
