package dev.tidepool.examples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  @TempDir Path folder;

  @Test
  void q3_aKillInMidRunBooksNothingTwiceAndLosesNothing() throws Exception {
    Process killed = start();
    try (Stream<String> lines = killed.inputReader(UTF_8).lines()) {
      assertThat(lines.filter(line -> line.contains("scrapped")).findFirst())
          .get()
          .asString()
          .startsWith("Booked so far");
    } finally {
      killed.destroyForcibly().waitFor();
    }
    try (var books = new Books(folder.resolve("books.db"))) {
      assertThat(books.stock().get("packaged")).isBetween(9L, 899L);
    }

    Process second = start();
    try {
      assertThat(second.waitFor(60, TimeUnit.SECONDS)).isTrue();
      assertThat(second.inputReader(UTF_8).lines())
          .endsWith("All booked: {packaged=900, scrapped=100}");
    } finally {
      second.destroyForcibly();
    }
  }

  @Test
  void theExampleUsesOnlyWhatAnyAppCan() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.tidepool.runtime.*..")
        .check(
            new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackagesOf(Main.class));
  }

  private Process start() throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new ProcessBuilder(
            java,
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            folder.toString(),
            "1000")
        .redirectErrorStream(true)
        .start();
  }
}
