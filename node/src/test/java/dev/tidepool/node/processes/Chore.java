package dev.tidepool.node.processes;

import dev.tidepool.node.client.NodeException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Calls a node again and again on a thread of its own, whether or not the node is up. */
public final class Chore implements AutoCloseable {
  private static final Duration LONGEST = Duration.ofMinutes(10);

  private final CountDownLatch stop = new CountDownLatch(1);
  private final CompletableFuture<Void> done;

  public Chore(Duration rest, Runnable call) {
    done = CompletableFuture.runAsync(() -> repeat(rest, call), loop -> new Thread(loop).start());
  }

  /** Throws what a call threw, unless that was only for want of a connection. */
  @Override
  public void close() {
    stop.countDown();
    done.orTimeout(1, TimeUnit.MINUTES).join();
  }

  private void repeat(Duration rest, Runnable call) {
    long endNanos = System.nanoTime() + LONGEST.toNanos();
    try {
      do {
        try {
          call.run();
        } catch (NodeException e) {
          if (e.getMessage().startsWith("The node could not do it")) throw e;
        }
      } while (!stop.await(rest.toMillis(), TimeUnit.MILLISECONDS) && System.nanoTime() < endNanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
