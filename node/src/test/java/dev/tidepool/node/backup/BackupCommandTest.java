package dev.tidepool.node.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.Event;
import dev.tidepool.node.Shell;
import dev.tidepool.node.storage.Secrets;
import dev.tidepool.runtime.Tidepool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupCommandTest {
  @TempDir Path home;

  @Test
  void aCopyMadeWhilePublishingOpensWithAllThatCameBefore() {
    Path copy = home.resolve("backups/monday");
    List<Event<Object>> all;
    int before;
    try (var shell = new Shell(home.resolve("data"))) {
      var copied = new AtomicBoolean();
      shell.node.publish("\"a\"", "0");
      shell.node.call("PUT", "/blob/-/note", "kept");
      var publishing =
          CompletableFuture.runAsync(
              () -> {
                while (!copied.get())
                  assertThat(shell.node.publish("\"a\"", "1").status()).isEqualTo(200);
              });
      before = shell.events().size();
      shell.ok("backup", copy.toString());
      copied.set(true);
      publishing.join();
      all = shell.events();
      assertThat(home.resolve("data/backup.tmp")).doesNotExist();
    }

    try (var restored = new Shell(copy)) {
      List<Event<Object>> kept = restored.events();
      assertThat(kept).hasSizeGreaterThanOrEqualTo(before).isEqualTo(all.subList(0, kept.size()));
      assertThat(restored.node.get("/blob/-/note").body()).isEqualTo("kept");
      restored.ok("publish", "--tag", "a", "2");
    }
  }

  @Test
  void itNeverOverwrites() throws IOException {
    Path precious =
        Files.writeString(Files.createDirectory(home.resolve("full")).resolve("log.db"), "mine");
    try (var shell = new Shell(home.resolve("data"))) {
      assertThat(shell.run("backup", precious.getParent().toString()).status()).isEqualTo(2);
      assertThat(shell.run("backup", precious.toString()).status()).isEqualTo(2);
    }
    assertThat(precious).hasContent("mine");
  }

  @Test
  void noNodeOpensACopyThatIsNotFinished() throws IOException {
    Copy unfinished = Copy.into(home);
    assertThatThrownBy(() -> Tidepool.open(home)).hasMessageContaining("not finished");
    unfinished.close();
  }

  @Test
  void backupAndImportNeedAnOperatorsSecretWhichTheCopyKeeps() throws IOException {
    Path data = Files.createDirectory(home.resolve("data"));
    String copy = home.resolve("copy").toString();
    String app = "--secret-file=" + issue(data, false);
    String operator = "--secret-file=" + issue(data, true);
    try (var shell = new Shell(data, "--require-secrets")) {
      assertThat(shell.run("status").err()).contains("--secret-file");
      assertThat(shell.run("backup", copy, app).err()).contains("Only an operator");
      assertThat(shell.piping("{\"tags\":[],\"payload\":1}", "import", "-", app).err())
          .contains("Only an operator");
      shell.ok("backup", copy, operator);
    }
    try (var restored = new Shell(Path.of(copy), "--require-secrets")) {
      assertThat(restored.ok("status", app)).contains("0 events");
    }
  }

  private Path issue(Path data, boolean operator) throws IOException {
    try (var secrets = new Secrets(data)) {
      return Files.writeString(
          home.resolve("secret-" + operator), secrets.issue("dev.tidepool.cli", operator) + "\n");
    }
  }
}
