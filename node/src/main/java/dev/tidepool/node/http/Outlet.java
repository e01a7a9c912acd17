package dev.tidepool.node.http;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where a streamed answer goes: an HTTP response, or one request of a socket. */
public interface Outlet {
  /** What follows each item in a batch. */
  char separator();

  /**
   * Completes when the network has taken the batch, which may be empty and is then written over.
   */
  CompletableFuture<?> send(ByteBuffer batch);

  /** Completes when the caller has been told. Nothing is sent after it. */
  CompletableFuture<?> end(@Nullable ApiException failure);

  /** Is called about once a second, and tells whether the caller is still there. */
  default boolean keepAlive() {
    return true;
  }
}
