package dev.tidepool.benchmarks.harness;

import org.jspecify.annotations.Nullable;

/**
 * One row of the report.
 *
 * @param variant tells the rows of one workload apart
 * @param peer null if there is none, or it is not installed
 */
public record Result(
    String variant,
    Unit unit,
    double tidepool,
    @Nullable String peerName,
    @Nullable Double peer,
    @Nullable Target target) {

  public enum Unit {
    EVENTS_PER_SECOND("events/s"),
    MICROSECONDS("µs"),
    CALLS("reducer calls"),
    CALLS_PER_EVENT("calls/event");

    final String label;

    Unit(String label) {
      this.label = label;
    }
  }

  public static Result of(String variant, Unit unit, double tidepool) {
    return new Result(variant, unit, tidepool, null, null, null);
  }

  public Result beside(String name, @Nullable Double figure) {
    return new Result(variant, unit, tidepool, name, figure, target);
  }

  public Result aimingAt(@Nullable Target aim) {
    return new Result(variant, unit, tidepool, peerName, peer, aim);
  }

  /** Above 1 when Tidepool is the better, whatever the unit. */
  @Nullable Double ratio() {
    if (peer == null) return null;
    return unit == Unit.EVENTS_PER_SECOND ? tidepool / peer : peer / tidepool;
  }

  /** Null if there is nothing to judge by. */
  @Nullable Boolean met() {
    if (target == null) return null;
    if (target.kind() != Target.Kind.RATIO) return tidepool <= target.value();
    Double ratio = ratio();
    return ratio == null ? null : ratio >= target.value();
  }

  boolean missesCount() {
    return target != null && target.kind() == Target.Kind.COUNT && Boolean.FALSE.equals(met());
  }
}
