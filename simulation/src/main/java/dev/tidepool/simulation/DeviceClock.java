package dev.tidepool.simulation;

import dev.tidepool.runtime.host.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** One device's clock, whose wall time may be wrong. */
final class DeviceClock implements Clock {
  private final Clock truth;
  private long aheadMicros;

  DeviceClock(Clock truth) {
    this.truth = truth;
  }

  void setAhead(Duration skew) {
    aheadMicros = TimeUnit.MICROSECONDS.convert(skew);
  }

  @Override
  public long wallMicros() {
    return truth.wallMicros() + aheadMicros;
  }

  @Override
  public long monotonicNanos() {
    return truth.monotonicNanos();
  }
}
