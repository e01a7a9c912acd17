package dev.tidepool;

import java.util.concurrent.CompletableFuture;

/** Something that goes on until it is closed. */
public interface Subscription extends AutoCloseable {
  /** Completes when this or its pond is closed, and fails with the error that ended it. */
  CompletableFuture<Void> done();

  /** No further callback starts, though one that is under way may finish. */
  @Override
  void close();
}
