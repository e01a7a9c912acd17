package dev.tidepool.benchmarks.harness;

/** What a figure should reach. */
public record Target(Kind kind, double value) {
  public enum Kind {
    /** Tidepool is at least so many times as good as the peer. */
    RATIO,
    /** Tidepool takes at most this long. */
    TIME,
    /** Tidepool does at most this much work. Only this kind fails a run. */
    COUNT
  }

  public static Target times(double ratio) {
    return new Target(Kind.RATIO, ratio);
  }

  public static Target timeAtMost(double limit) {
    return new Target(Kind.TIME, limit);
  }

  public static Target countAtMost(double limit) {
    return new Target(Kind.COUNT, limit);
  }
}
