package dev.tidepool.runtime.actors;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Starts a pond's threads and knows them, so that closing can wait until each has gone. */
final class Threads implements ThreadFactory {
  private static final AtomicInteger NUMBERS = new AtomicInteger();

  private final String name;
  private final boolean daemon;
  private final Set<Thread> started = ConcurrentHashMap.newKeySet();

  Threads(String name, boolean daemon) {
    this.name = name;
    this.daemon = daemon;
  }

  @Override
  public Thread newThread(Runnable work) {
    started.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    var thread = new Thread(work, "tidepool-" + name + "-" + NUMBERS.incrementAndGet());
    thread.setDaemon(daemon);
    started.add(thread);
    return thread;
  }

  /** Returns whether all but the calling thread have ended. */
  static boolean join(Collection<Thread> threads, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    List<Thread> others =
        threads.stream().filter(thread -> !thread.equals(Thread.currentThread())).toList();
    try {
      for (Thread thread : others)
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return others.stream().noneMatch(Thread::isAlive);
  }

  /** Lets the pool finish its tasks, and interrupts those that outlast the patience. */
  void stop(ExecutorService pool, Duration patience) {
    pool.shutdown();
    if (join(started, patience)) return;
    started.stream()
        .filter(thread -> !thread.equals(Thread.currentThread()))
        .forEach(Thread::interrupt);
    join(started, patience.dividedBy(4));
  }
}
