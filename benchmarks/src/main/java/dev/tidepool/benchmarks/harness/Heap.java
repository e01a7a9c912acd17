package dev.tidepool.benchmarks.harness;

import java.lang.management.ManagementFactory;

/** Measures this JVM's heap. */
public final class Heap {
  private Heap() {}

  /** What is left after a full collection. */
  public static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
