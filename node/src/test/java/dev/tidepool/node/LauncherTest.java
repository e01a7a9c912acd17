package dev.tidepool.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The real script in a checkout of its own, where small scripts stand in for Maven and Java. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  @TempDir Path home;
  private Path checkout;
  private Path source;

  @BeforeEach
  void layOut() throws IOException {
    checkout = home.resolve("my checkout");
    source = Files.createDirectories(checkout.resolve("twins/src/main")).resolve("Fish.java");
    Files.writeString(source, "");
    Files.writeString(
        Files.createDirectories(checkout.resolve("node/target")).resolve("tidepool-node-1.jar"),
        "");
    Files.copy(
        Path.of("../tidepool"), checkout.resolve("tidepool"), StandardCopyOption.COPY_ATTRIBUTES);
    Files.createSymbolicLink(home.resolve("link"), Path.of("my checkout/tidepool"));
    install("java", "for last; do :; done; echo \"$last\"; exit 3");
    install("mvn", "echo '[INFO] Building tidepool-twins'");
  }

  @Test
  void buildsOnceAndThenOnlyAfterAChange() throws Exception {
    Run first = launch();
    assertThat(first.err()).contains("Building Tidepool", "tidepool-twins");
    assertThat(launch()).isEqualTo(new Run(3, "two words\n", "")).returns(first.out(), Run::out);

    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
    assertThat(launch().err()).contains("Building Tidepool");
  }

  @Test
  void aFailedBuildRunsNothingAndIsTriedAgain() throws Exception {
    install("mvn", "echo '[ERROR] Fish.java: no such symbol'; exit 1");
    Run failed = launch();
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.out()).isEmpty();
    assertThat(failed.err()).contains("no such symbol", "build.log");

    install("mvn", "true");
    assertThat(launch().status()).isEqualTo(3);
  }

  private void install(String name, String script) throws IOException {
    Path file = Files.createDirectories(home.resolve("bin")).resolve(name);
    Files.writeString(file, "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Run launch() throws Exception {
    var builder = new ProcessBuilder("./link", "two words").directory(home.toFile());
    builder.environment().put("JAVA_HOME", home.toString());
    builder.environment().put("PATH", home.resolve("bin") + ":" + System.getenv("PATH"));
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, err);
  }
}
