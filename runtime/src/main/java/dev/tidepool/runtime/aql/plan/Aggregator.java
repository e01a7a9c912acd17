package dev.tidepool.runtime.aql.plan;

import dev.tidepool.Order;
import dev.tidepool.runtime.aql.value.Comparisons;
import dev.tidepool.runtime.aql.value.EvaluationException;
import dev.tidepool.runtime.aql.value.Operator;
import dev.tidepool.runtime.aql.value.Origin;
import dev.tidepool.runtime.aql.value.Traced;
import dev.tidepool.runtime.aql.value.Value;
import java.util.Comparator;

/** The operators of {@code AGGREGATE}. */
public enum Aggregator {
  SUM,
  PRODUCT,
  MIN,
  MAX,
  FIRST,
  LAST;

  private static final Comparator<Origin> BY_FIRST =
      Comparator.comparing(Origin::first, Order.LOG).thenComparing(Origin::last, Order.LOG);
  private static final Comparator<Origin> BY_LAST =
      Comparator.comparing(Origin::last, Order.LOG).thenComparing(Origin::first, Order.LOG);

  /** The result for one value, which fails if its kind is unsuitable. */
  Traced start(Traced first) {
    Value value = first.value();
    return switch (this) {
      case SUM ->
          first.with(total(value instanceof Value.Bool ? value : new Value.Natural(0), value));
      case PRODUCT ->
          first.with(total(value instanceof Value.Bool ? value : new Value.Natural(1), value));
      default -> combine(first, first, Direction.UNSORTED);
    };
  }

  Traced combine(Traced soFar, Traced next, Direction direction) {
    return switch (this) {
      case SUM, PRODUCT ->
          new Traced(total(soFar.value(), next.value()), soFar.origin().merge(next.origin()));
      case MIN -> Comparisons.compare(next.value(), soFar.value()) < 0 ? next : soFar;
      case MAX -> Comparisons.compare(next.value(), soFar.value()) > 0 ? next : soFar;
      case FIRST -> BY_FIRST.compare(next.origin(), soFar.origin()) < 0 ? next : soFar;
      case LAST -> isLater(next.origin(), soFar.origin(), direction) ? next : soFar;
    };
  }

  private static boolean isLater(Origin next, Origin soFar, Direction direction) {
    // Without keys, only the reading order tells which is newer.
    if (next instanceof Origin.None && soFar instanceof Origin.None) {
      return direction != Direction.DESCENDING;
    }
    return BY_LAST.compare(next, soFar) > 0;
  }

  private Value total(Value a, Value b) {
    if (a instanceof Value.Bool && b instanceof Value.Bool) {
      return (this == SUM ? Operator.OR : Operator.AND).apply(a, b);
    }
    if (a instanceof Value.Numeric && b instanceof Value.Numeric) {
      return (this == SUM ? Operator.ADD : Operator.MULTIPLY).apply(a, b);
    }
    throw new EvaluationException(
        "It takes only numbers or only booleans, but got " + b.kind() + ".");
  }
}
