package dev.tidepool.benchmarks.harness;

/** Times a piece of work. */
public final class Stopwatch {
  private Stopwatch() {}

  public static double micros(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e3;
  }

  public static double perSecond(long events, Work work) throws Exception {
    return events * 1e6 / micros(work);
  }
}
