/// Writes the sample tables. From the project's root: `java testdata/Generate.java`.
///
/// Customer 42 places four orders in ten. One order in ten has no customer, and one in twenty has a key that an
/// import left dirty: a word, or a number spelled with leading zeros, which still equals that number.

static final int CUSTOMERS = 200;
static final int ORDERS = 5000;
static final int HOT_CUSTOMER = 42;
static final List<String> CITIES = List.of("Berlin", "Lagos", "Lima", "Mumbai", "Osaka", "São Paulo", "Toronto");
static final List<String> SEGMENTS = List.of("retail", "retail", "retail", "wholesale", "partner");
static final List<String> DIRTY_KEYS = List.of("N/A", "unknown", "-99", "007");

final Random random = new Random(1);

void main() throws IOException {
    List<String> customers = new ArrayList<>(List.of("customer_id,name,city,segment"));
    for (int id = 1; id <= CUSTOMERS; id++) {
        customers.add(id + ",Customer " + id + "," + pick(CITIES) + "," + pick(SEGMENTS));
    }
    List<String> orders = new ArrayList<>(List.of("order_id,customer_id,amount,day"));
    for (int id = 1; id <= ORDERS; id++) {
        BigDecimal amount = BigDecimal.valueOf(100 + random.nextInt(20_000), 2);
        LocalDate day = LocalDate.of(2026, 1, 1).plusDays((id - 1) * 7L / ORDERS);
        orders.add(id + "," + customerKey() + "," + amount + "," + day);
    }
    Files.writeString(Path.of("testdata/customers.csv"), String.join("\n", customers) + "\n");
    Files.writeString(Path.of("testdata/orders.csv"), String.join("\n", orders) + "\n");
}

String customerKey() {
    int draw = random.nextInt(100);
    if (draw < 40) {
        return Integer.toString(HOT_CUSTOMER);
    }
    if (draw < 50) {
        return "";
    }
    return draw < 55 ? pick(DIRTY_KEYS) : Integer.toString(1 + random.nextInt(CUSTOMERS));
}

String pick(List<String> values) {
    return values.get(random.nextInt(values.size()));
}
