package io.unskew;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package may use those on earlier lines only. {@code commit} counts as a part of {@code table}. */
    private static final List<String> LAYERS = """
            data
            expr
            order
            table
            job
            shuffle
            stage
            join groupby sort merge
            plan
            sql
            catalog
            run
            script profile
            report
            cli
            oozie
            """.lines().toList();

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("io.unskew");

    private static String[] packages(Stream<String> names) {
        return names.flatMap(name -> name.equals("table") ? Stream.of(name, "commit") : Stream.of(name))
                .map(name -> "io.unskew." + name + "..")
                .toArray(String[]::new);
    }

    @Test
    void aPackageUsesOnlyThoseAboveIt() {
        for (int line = 0; line < LAYERS.size() - 1; line++) {
            for (String name : LAYERS.get(line).split(" ", -1)) {
                Stream<String> forbidden = LAYERS.stream()
                        .skip(line)
                        .flatMap(layer -> Stream.of(layer.split(" ", -1)))
                        .filter(other -> !other.equals(name));
                noClasses()
                        .that()
                        .resideInAnyPackage(packages(Stream.of(name)))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(packages(forbidden))
                        .check(PRODUCT);
            }
        }
    }

    @Test
    void operatorsAndThePlannerKnowNothingOfMapReduce() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(Stream.of("data", "expr", "order", "join", "groupby", "sort", "plan")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.hadoop.mapreduce..", "org.apache.hadoop.mapred..", "io.unskew.job..")
                .check(PRODUCT);
    }
}
