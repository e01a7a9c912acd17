package dev.tidepool.benchmarks.harness;

/** Something to do, which may fail. */
@FunctionalInterface
public interface Work {
  void run() throws Exception;
}
