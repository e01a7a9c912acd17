package dev.tidepool.runtime.host;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/** A node's time, randomness and threads. The node has none of its own. */
public interface Host {
  Clock clock();

  /** Must differ from run to run of a node, since it names the run's stream. */
  RandomGenerator random();

  /** Runs the commits to the log. */
  Executor writer();

  /** Runs users' callbacks. One that blocks must not hold up the rest. */
  Executor callbacks();

  /** Runs a short task after the delay, unless the node has closed by then. */
  void schedule(Duration delay, Runnable task);

  /** Starts an actor. */
  <M> Mailbox<M> spawn(Mailbox.Receiver<M> receiver);

  SnapshotStore snapshots();

  /** Whether idle twins should make room now. It is asked each time that a twin wakes. */
  default boolean isShortOfMemory() {
    return false;
  }

  /** Makes each future that a caller may wait for. A simulation runs on while one is awaited. */
  <T> CompletableFuture<T> newFuture();
}
