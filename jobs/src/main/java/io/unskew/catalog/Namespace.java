package io.unskew.catalog;

import io.unskew.data.UnskewException;
import io.unskew.expr.Names;
import io.unskew.sql.CreateTable;
import io.unskew.sql.TableName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Which store a name leads to. A temporary table hides a declared one, which hides one in the lasting store. */
final class Namespace {
    final TableStore temporary;
    final TableStore declared;
    final @Nullable TableStore lasting;
    private String database;

    record Found(TableStore store, CreateTable definition) {}

    /** @param lasting the warehouse or the Metastore, if there is one */
    Namespace(TableStore temporary, TableStore declared, @Nullable TableStore lasting, String database) {
        this.temporary = temporary;
        this.declared = declared;
        this.lasting = lasting;
        this.database = database;
    }

    Namespace rehearsal() {
        return new Namespace(
                new Rehearsal(temporary),
                new Rehearsal(declared),
                lasting == null ? null : new Rehearsal(lasting),
                database);
    }

    String database() {
        return database;
    }

    void use(String name) throws IOException {
        database = requireDatabase(name);
    }

    List<TableStore> stores() {
        return lasting == null ? List.of(temporary, declared) : List.of(temporary, declared, lasting);
    }

    TableName qualify(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        int dot = lower.indexOf('.');
        return new TableName(dot < 0 ? database : lower.substring(0, dot), lower.substring(dot + 1));
    }

    TableName qualify(TableName name) {
        return name.database() == null ? new TableName(database, name.table()) : name;
    }

    List<String> databases() throws IOException {
        Set<String> names = new TreeSet<>(Set.of(Catalog.DEFAULT_DATABASE));
        for (TableStore store : stores()) {
            names.addAll(store.databases());
        }
        return List.copyOf(names);
    }

    String requireDatabase(String name) throws IOException {
        String lower = name.toLowerCase(Locale.ROOT);
        if (lower.equals(Catalog.DEFAULT_DATABASE) || declared.databases().contains(lower)) {
            return lower;
        }
        List<String> known = databases();
        if (!known.contains(lower)) {
            throw new UnskewException("there is no database " + name + ". "
                    + didYouMean(lower, known).orElse("Create it with CREATE DATABASE."));
        }
        return lower;
    }

    List<String> tables(String inDatabase) throws IOException {
        Set<String> names = new TreeSet<>();
        for (TableStore store : stores()) {
            names.addAll(store.tables(inDatabase));
        }
        return List.copyOf(names);
    }

    Optional<Found> find(TableName name) throws IOException {
        for (TableStore store : stores()) {
            Optional<CreateTable> definition = store.find(name);
            if (definition.isPresent()) {
                return Optional.of(new Found(store, definition.get()));
            }
        }
        return Optional.empty();
    }

    /** Finds a table to read or write. SHOW CREATE TABLE prints a database, which users need not repeat. */
    Found require(String name) throws IOException {
        TableName qualified = qualify(name);
        Optional<Found> found = find(qualified);
        if (found.isEmpty()) {
            found = findDeclared(name);
        }
        if (found.isEmpty()) {
            throw missing(qualified);
        }
        return found.get();
    }

    Optional<Found> findDeclared(String name) throws IOException {
        Optional<CreateTable> exact = declared.find(qualify(name));
        List<CreateTable> matches = exact.isPresent()
                ? List.of(exact.get())
                : allDeclared().stream()
                        .filter(table -> table.name().table().equalsIgnoreCase(name))
                        .toList();
        if (matches.size() > 1) {
            throw new UnskewException("%s is declared in several databases. Write %s or %s."
                    .formatted(
                            name, matches.getFirst().name(), matches.getLast().name()));
        }
        return matches.stream().findFirst().map(table -> new Found(declared, table));
    }

    List<CreateTable> allDeclared() throws IOException {
        List<CreateTable> all = new ArrayList<>();
        for (String owner : declared.databases()) {
            for (String table : declared.tables(owner)) {
                declared.find(new TableName(owner, table)).ifPresent(all::add);
            }
        }
        return all;
    }

    UnskewException missing(TableName name) throws IOException {
        String owner = requireDatabase(Objects.requireNonNull(name.database()));
        return new UnskewException("there is no table " + Definitions.shortName(name) + ". "
                + didYouMean(name.table(), tables(owner))
                        .orElse(
                                lasting == null
                                        ? "Tables come from --ddl FILE, --warehouse DIR or --metastore URI."
                                        : "SHOW TABLES lists them."));
    }

    static Optional<String> didYouMean(String wanted, List<String> known) {
        return Names.nearest(wanted, known).map(nearest -> "Did you mean " + nearest + "?");
    }
}
