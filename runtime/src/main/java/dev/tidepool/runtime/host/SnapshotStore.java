package dev.tidepool.runtime.host;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Keeps one snapshot per twin. It is a cache: it may lose or damage what it was given. */
public interface SnapshotStore {
  /** Sees every save that was asked for before it. */
  CompletableFuture<Optional<byte[]>> load(String key);

  void save(String key, byte[] snapshot);
}
