package dev.tidepool.simulation;

import java.time.Duration;
import java.util.List;

/**
 * How likely the network is to mistreat each message, from 0 to 1.
 *
 * @param maxDelay the longest that a delayed, repeated or reordered message is held back
 */
public record FaultRates(
    double delay, double drop, double repeat, double reorder, Duration maxDelay) {
  public static final FaultRates NONE = new FaultRates(0, 0, 0, 0, Duration.ofMillis(200));

  public FaultRates {
    for (double rate : List.of(delay, drop, repeat, reorder)) {
      if (!(rate >= 0 && rate <= 1)) {
        throw new IllegalArgumentException("A fault rate lies from 0 to 1, unlike " + rate + ".");
      }
    }
    if (maxDelay.isNegative() || maxDelay.isZero()) {
      throw new IllegalArgumentException("The longest delay must be above zero.");
    }
  }

  /** Each of the four faults at the same rate. */
  public static FaultRates allAt(double rate) {
    return new FaultRates(rate, rate, rate, rate, NONE.maxDelay);
  }
}
