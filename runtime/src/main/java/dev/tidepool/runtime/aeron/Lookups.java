package dev.tidepool.runtime.aeron;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Asks DNS on threads that come and go, so that one slow name holds up nothing else. */
final class Lookups implements Dialler.Lookup, AutoCloseable {
  private final List<Thread> threads = new CopyOnWriteArrayList<>();

  @Override
  public CompletableFuture<InetSocketAddress> apply(HostPort peer) {
    if (peer.isNumeric()) return CompletableFuture.completedFuture(peer.resolve());
    return CompletableFuture.supplyAsync(peer::resolve, this::start);
  }

  private void start(Runnable lookup) {
    threads.removeIf(thread -> !thread.isAlive());
    var thread = new Thread(lookup, "tidepool-lookup");
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  /** DNS cannot be interrupted. A lookup that hangs for over a second ends by itself later. */
  @Override
  public void close() {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
    try {
      for (Thread thread : threads) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
