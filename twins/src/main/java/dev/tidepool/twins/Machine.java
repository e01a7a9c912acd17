package dev.tidepool.twins;

import java.time.Duration;
import java.time.Instant;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A machine's status, what it has made, and how reliable it has been up to its latest event. */
public record Machine(Status status, Counters counters, Availability availability) {
  public sealed interface Status {
    record Stopped() implements Status {}

    record Running() implements Status {}

    record Down(String reason) implements Status {}
  }

  public record Counters(long good, long scrap, long breakdowns) {
    Counters withPiece(Result result) {
      return switch (result) {
        case GOOD -> new Counters(good + 1, scrap, breakdowns);
        case SCRAP -> new Counters(good, scrap + 1, breakdowns);
      };
    }

    Counters withBreakdown() {
      return new Counters(good, scrap, breakdowns + 1);
    }
  }

  /**
   * The time spent running and down.
   *
   * @param until how far time has been counted; null before the first event
   */
  public record Availability(Duration running, Duration down, @Nullable Instant until) {
    /** The share of running and down time that was spent running; empty while there is neither. */
    public OptionalDouble share() {
      double planned = seconds(running) + seconds(down);
      return planned == 0 ? OptionalDouble.empty() : OptionalDouble.of(seconds(running) / planned);
    }

    Availability countedTo(Instant time, Status meanwhile) {
      if (until == null) return new Availability(running, down, time);
      // Devices' clocks differ a little, and no stretch of time may count twice.
      if (!time.isAfter(until)) return this;
      Duration passed = Duration.between(until, time);
      return new Availability(
          meanwhile instanceof Status.Running ? running.plus(passed) : running,
          meanwhile instanceof Status.Down ? down.plus(passed) : down,
          time);
    }

    private static double seconds(Duration duration) {
      return duration.toSeconds() + duration.toNanosPart() / 1e9;
    }
  }
}
