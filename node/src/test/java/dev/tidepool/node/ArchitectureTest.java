package dev.tidepool.node;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.tidepool");

  @Test
  void modulesDependInOneDirection() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("api")
        .definedBy("dev.tidepool")
        .layer("runtime")
        .definedBy("dev.tidepool.runtime..")
        .layer("twins")
        .definedBy("dev.tidepool.twins..")
        .layer("simulation")
        .definedBy("dev.tidepool.simulation..")
        .layer("node")
        .definedBy("dev.tidepool.node..")
        .whereLayer("api")
        .mayNotAccessAnyLayer()
        .whereLayer("runtime")
        .mayOnlyAccessLayers("api")
        .whereLayer("twins")
        .mayOnlyAccessLayers("api")
        .whereLayer("simulation")
        .mayOnlyAccessLayers("api", "runtime", "twins")
        .check(PRODUCT);
  }

  @Test
  void theRuntimesPackagesHaveNoCycle() {
    slices().matching("dev.tidepool.runtime.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theApiNeedsOnlyTheJdk() {
    classes()
        .that()
        .resideInAPackage("dev.tidepool")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.tidepool", "java..", "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void akkaAndAeronStayInTheirShells() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.tidepool.runtime", "dev.tidepool.runtime.actors")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("akka..", "scala..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.tidepool.runtime.aeron")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.aeron..")
        .check(PRODUCT);
  }
}
