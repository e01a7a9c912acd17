package dev.tidepool.benchmarks.harness;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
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
    MILLISECONDS("ms"),
    PERCENT_OF_CORE("% of a core"),
    BYTES_PER_EVENT("bytes/event"),
    BYTES_PER_TWIN("bytes/twin"),
    MEGABYTES("MB"),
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

  /** Of rows that differ in their peer, only the one that is hardest to beat gets the target. */
  public static List<Result> againstTheBetter(Target target, List<Result> rows) {
    Result better =
        Collections.min(
            rows,
            Comparator.comparing(
                Result::ratio, Comparator.nullsLast(Comparator.<Double>naturalOrder())));
    boolean hasRivals = rows.stream().filter(row -> row.peer != null).count() > 1;
    Result judged =
        new Result(
            better.variant + (hasRivals ? ", the better peer" : ""),
            better.unit,
            better.tidepool,
            better.peerName,
            better.peer,
            target);
    return rows.stream().map(row -> row.equals(better) ? judged : row).toList();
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
