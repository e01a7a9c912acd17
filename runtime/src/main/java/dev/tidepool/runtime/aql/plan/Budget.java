package dev.tidepool.runtime.aql.plan;

import dev.tidepool.runtime.aql.value.Value;
import java.util.function.BooleanSupplier;

/** What one running query may spend, and the place where it notices that it must stop. */
public final class Budget {
  /** For one input of the outermost query, so that a long scan is fine and a blow-up is not. */
  public static final long MAX_STEPS = 200_000_000;

  public static final long MAX_BYTES = Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);
  public static final int MAX_VALUE_DEPTH = 500;

  private static final int STEPS_PER_CHECK = 256;

  private final BooleanSupplier mustStop;
  private long steps;
  private long nextCheck;
  private long inputStart;

  /** Bytes of values that live until the pipe which made them moves on. */
  private long held;

  /** Bytes of values that outlive their input: in an aggregate or a sub-query's results. */
  private long kept;

  public Budget(BooleanSupplier mustStop) {
    this.mustStop = mustStop;
  }

  void spend(int cost) {
    steps += cost;
    if (steps >= nextCheck) check();
  }

  /** Throws if the query must stop. */
  public void check() {
    nextCheck = steps + STEPS_PER_CHECK;
    if (mustStop.getAsBoolean()) throw new AbortException("The query was stopped.");
    if (steps - inputStart > MAX_STEPS) {
      throw new AbortException(
          "The query is past the limit of %d steps for one input. Narrow its sub-queries by tag."
              .formatted(MAX_STEPS));
    }
  }

  long steps() {
    return steps;
  }

  void startInput() {
    inputStart = steps;
  }

  long held() {
    return held;
  }

  void releaseTo(long earlier) {
    held = earlier;
  }

  /** Call it before taking the memory. Filling it is work, too. */
  void hold(long bytes) {
    held += bytes;
    checkSize(held + kept);
    spend((int) (bytes >> 6));
  }

  long kept() {
    return kept;
  }

  /** A negative number gives memory back. */
  void keep(long bytes) {
    kept += bytes;
    checkSize(held + kept);
  }

  /** Shared parts take no memory, but would each be written out. */
  Value checked(Value built) {
    checkSize(built.weight());
    if (built.depth() > MAX_VALUE_DEPTH) {
      throw new AbortException(
          "The query builds a value nested past the limit of %d levels."
              .formatted(MAX_VALUE_DEPTH));
    }
    return built;
  }

  private static void checkSize(long bytes) {
    if (bytes > MAX_BYTES) {
      throw new AbortException(
          "The query's values are past the limit of %d MiB. Give its sub-queries a LIMIT or an AGGREGATE, or select less."
              .formatted(MAX_BYTES >> 20));
    }
  }
}
