package dev.tidepool.benchmarks.harness;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Figures of one kind. */
public final class Samples {
  private final List<Double> values = new ArrayList<>();

  public void add(double value) {
    values.add(value);
  }

  public double median() {
    return percentile(50);
  }

  public double max() {
    return percentile(100);
  }

  /** By nearest rank, so it is always a figure that was measured. */
  public double percentile(int percent) {
    Collections.sort(values);
    return values.get((int) Math.ceil(values.size() * percent / 100.0) - 1);
  }
}
