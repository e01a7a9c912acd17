package dev.tidepool.runtime.horizon;

import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.host.Problems;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.LogWriter;
import dev.tidepool.runtime.log.Mender;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;

/**
 * What a node's membership and replication stand on.
 *
 * @param timer runs a short task after a delay
 */
public record Ground(
    EventLog log,
    LogWriter writer,
    Mender mender,
    SwarmClock clock,
    Settled settled,
    Problems problems,
    BiConsumer<Duration, Runnable> timer,
    RandomGenerator random) {
  /** With a writer that stamps events by the swarm's time. */
  public static Ground of(
      EventLog log,
      Clock own,
      Executor commits,
      Problems problems,
      BiConsumer<Duration, Runnable> timer,
      RandomGenerator random) {
    var clock = new SwarmClock(own);
    var writer = new LogWriter(log, clock, commits);
    var mender = new Mender(log, writer, timer, problems);
    return new Ground(log, writer, mender, clock, new Settled(), problems, timer, random);
  }
}
