package dev.tidepool.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.Pond;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.fixtures.JavaProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
  @TempDir Path folder;
  @TempDir Path scratch;

  /** Opens a pond and keeps it, or says why it cannot. */
  public static void main(String[] arguments) {
    try {
      System.out.println("result: open as " + Tidepool.open(Path.of(arguments[0])).nodeId());
    } catch (StorageException e) {
      System.out.println("result: " + e.getMessage());
    }
  }

  @Test
  void l5_aFolderThatAnotherProcessHoldsIsRefusedUnchanged() throws IOException {
    String nodeId;
    try (JavaProcess owner = openElsewhere()) {
      nodeId = owner.awaitLine("result: open as ");
      Map<Path, String> before = contents();
      assertThatThrownBy(() -> Tidepool.open(folder))
          .hasMessageContaining("process " + owner.pid() + " already has it open");
      assertThat(contents()).isEqualTo(before);
    }
    try (Pond pond = Tidepool.open(folder)) {
      assertThat(pond.nodeId()).isEqualTo(nodeId).matches("[./0-9A-Za-z]{43}");
    }
  }

  @Test
  void l5_aSecondAttemptInThisProcessDoesNotLoosenTheLock() throws IOException {
    try (DataFolder held = DataFolder.claim(folder)) {
      assertThatThrownBy(() -> Tidepool.open(held.resolve(".")))
          .hasMessageContaining("this process already has it open");
      try (JavaProcess other = openElsewhere()) {
        assertThat(other.awaitLine("result: "))
            .contains("process " + ProcessHandle.current().pid());
      }
    }
  }

  @Test
  void l5_aNewerFormatIsRefusedUnchanged() throws IOException {
    Tidepool.open(folder).close();
    Files.writeString(folder.resolve("tidepool.format"), "2\n");
    Map<Path, String> before = contents();
    assertThatThrownBy(() -> Tidepool.open(folder))
        .hasMessageContainingAll("has format 2", "Upgrade Tidepool");
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void aFileInPlaceOfTheFolderIsNamed() throws IOException {
    Path file = Files.createFile(folder.resolve("data"));
    assertThatThrownBy(() -> Tidepool.open(file))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("Cannot use " + file);
  }

  private JavaProcess openElsewhere() throws IOException {
    return new JavaProcess(List.of("-Djava.io.tmpdir=" + scratch), DataFolderTest.class, folder);
  }

  private Map<Path, String> contents() throws IOException {
    var contents = new TreeMap<Path, String>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList())
        contents.put(
            file,
            Files.getLastModifiedTime(file) + " " + Arrays.hashCode(Files.readAllBytes(file)));
    }
    return contents;
  }
}
