package dev.tidepool.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
  @TempDir Path folder;

  @Test
  void theFishOnTheFirstScreenCompilesAndPrintsWhatItSays() throws Exception {
    String readme = Files.readString(Path.of("../README.md"));
    String source = readme.split("```java\\R", 3)[1].split("```", 2)[0];
    Files.writeString(folder.resolve("Shelf.java"), source);

    assertThat(source)
        .contains("prints %s, and %s on the next run".formatted(runShelf(), runShelf()));
  }

  private String runShelf() throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Path errors = folder.resolve("errors.txt");
    Process process =
        new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), "Shelf.java")
            .directory(folder.toFile())
            .redirectError(errors.toFile())
            .start();
    try {
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
      return output.strip();
    } finally {
      process.destroyForcibly();
    }
  }
}
