package dev.tidepool.benchmarks.harness;

import java.util.List;

/** A job that Tidepool and its peers each do. */
public interface Workload {
  String name();

  /** Throws if any contender comes to a wrong result. */
  List<Result> run(Bench bench) throws Exception;
}
