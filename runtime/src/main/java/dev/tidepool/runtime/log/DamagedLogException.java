package dev.tidepool.runtime.log;

import dev.tidepool.runtime.store.StorageException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A read needs a row of the log that is not as it was written. */
public final class DamagedLogException extends StorageException {
  private static final long serialVersionUID = 1;

  private final transient CompletableFuture<@Nullable Void> mended;

  DamagedLogException(String message, CompletableFuture<@Nullable Void> mended) {
    super(message);
    this.mended = mended;
  }

  public boolean isMended() {
    return mended.isDone();
  }

  /** Runs a short task once the row can be read again, which may be at once or never. */
  public void whenMended(Runnable task) {
    var unused = mended.thenRun(task);
  }
}
