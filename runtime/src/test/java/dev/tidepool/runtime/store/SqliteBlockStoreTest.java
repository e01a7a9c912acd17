package dev.tidepool.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteBlockStoreTest extends BlockStoreContract {
  @TempDir Path folder;

  @Override
  BlockStore open() {
    return SqliteBlockStore.open(folder.resolve("a 100% #1?mode=ro.db"));
  }

  @Test
  void aFileThatIsNoDatabaseIsNamedAndLeftAlone() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("notes.db"), "not a database, but long enough to look at".repeat(9));
    assertThatThrownBy(() -> SqliteBlockStore.open(file))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("notes.db");
    assertThat(file).content().startsWith("not a database");
  }
}
