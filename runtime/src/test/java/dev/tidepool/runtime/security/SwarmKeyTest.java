package dev.tidepool.runtime.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SwarmKeyTest {
  private final SwarmKey key = SwarmKey.generate();
  @TempDir Path folder;

  @Test
  void survivesAFileAndNeverOverwritesOne() throws IOException {
    Path file = folder.resolve("swarm.key");
    key.writeTo(file);
    assertThatThrownBy(() -> SwarmKey.generate().writeTo(file))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(SwarmKey.readFrom(file)).isEqualTo(key).isNotEqualTo(SwarmKey.generate());
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void onlyItsOwnerCanReadTheFile() throws IOException {
    Path file = folder.resolve("swarm.key");
    key.writeTo(file);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void neitherItsTextNorAnErrorShowsTheSecret() throws IOException {
    String most = key.reveal().substring(1);
    Path file = Files.writeString(folder.resolve("cut.key"), most);
    assertThat(key.toString()).doesNotContain(most);
    assertThatThrownBy(() -> SwarmKey.readFrom(file))
        .hasMessageContainingAll("cut.key", "44 characters")
        .hasMessageNotContaining(most);
  }

  @Test
  void noBeginningOfARotatingKeyIsTakenForAKey() {
    SwarmKey both = key.beginRotation();
    String text = both.reveal();
    assertThat(SwarmKey.parse(text)).isEqualTo(both);
    for (int length = 0; length < text.length(); length++) {
      String cut = text.substring(0, length);
      assertThatThrownBy(() -> SwarmKey.parse(cut)).hasMessageContaining("not a swarm key");
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void replacingKeepsPermissionsAndFollowsALink() throws IOException {
    Path file = folder.resolve("swarm.key");
    key.beginRotation().writeTo(file);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    key.replace(Files.createSymbolicLink(folder.resolve("link"), file));
    assertThat(SwarmKey.readFrom(file)).isEqualTo(key);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-r-----");
    assertThat(folder.toFile().list()).containsOnly("swarm.key", "link");
  }

  @Test
  void parsesWithWhiteSpaceAround() {
    assertThat(SwarmKey.parse(" " + key.reveal() + "\r\n")).isEqualTo(key);
  }
}
