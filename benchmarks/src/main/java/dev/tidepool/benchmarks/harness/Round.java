package dev.tidepool.benchmarks.harness;

/** One go of one contender. It prepares, measures, checks its result and returns the figure. */
@FunctionalInterface
public interface Round {
  double run() throws Exception;
}
