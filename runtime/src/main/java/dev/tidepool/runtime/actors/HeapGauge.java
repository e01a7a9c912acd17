package dev.tidepool.runtime.actors;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Reads the heap just after collections, since at other times much of what is in use is garbage.
 */
final class HeapGauge {
  private static final double FULL = 0.5;

  private final AtomicLong collectionsSeen = new AtomicLong();

  /** True at most once for each collection. */
  boolean wasFullAtLastCollection() {
    long collections = 0;
    for (GarbageCollectorMXBean collector : Jvm.COLLECTORS)
      collections += collector.getCollectionCount();
    if (collectionsSeen.getAndSet(collections) == collections) return false;
    Runtime jvm = Runtime.getRuntime();
    return jvm.totalMemory() - jvm.freeMemory() > FULL * jvm.maxMemory();
  }

  /** Loaded when a twin first wakes, and not with the pond. */
  private static final class Jvm {
    static final List<GarbageCollectorMXBean> COLLECTORS =
        ManagementFactory.getGarbageCollectorMXBeans();
  }
}
