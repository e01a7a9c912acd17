package dev.tidepool.runtime.store;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** SQLite's own pages are not as it wrote them. */
public final class DamagedFileException extends StorageException {
  private static final long serialVersionUID = 1;

  DamagedFileException(Path file, @Nullable String reason) {
    super("%s is damaged: %s. %s".formatted(file, reason, START_AFRESH));
  }
}
