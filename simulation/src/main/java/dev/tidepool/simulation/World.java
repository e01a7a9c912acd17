package dev.tidepool.simulation;

import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.twins.Settings;
import java.time.Instant;

/** What all nodes of a simulation share. It is also the true time. */
record World(
    Timeline timeline,
    Weather weather,
    Network network,
    Instant start,
    Settings settings,
    long tailBytes)
    implements Clock {
  @Override
  public long wallMicros() {
    return start.toEpochMilli() * 1_000 + timeline.nowNanos() / 1_000;
  }

  @Override
  public long monotonicNanos() {
    return timeline.nowNanos();
  }
}
