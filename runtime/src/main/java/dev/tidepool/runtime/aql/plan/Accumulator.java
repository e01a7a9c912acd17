package dev.tidepool.runtime.aql.plan;

import dev.tidepool.runtime.aql.value.EvaluationException;
import dev.tidepool.runtime.aql.value.Traced;
import org.jspecify.annotations.Nullable;

/** The state of one operator of an aggregate. */
final class Accumulator {
  private final Aggregate.Operand operand;
  private final Direction direction;
  private long count;
  private @Nullable Traced soFar;
  private @Nullable String failure;
  private long weight;

  Accumulator(Aggregate.Operand operand, Direction direction) {
    this.operand = operand;
    this.direction = direction;
  }

  /** Throws if the argument fails, and then skips the row. */
  void feed(Signal.Row row) {
    Traced value = operand.argument().evaluate(row);
    if (row.retracted()) retract();
    else add(value);
    long newWeight = soFar == null ? 0 : soFar.value().weight();
    row.budget().keep(newWeight - weight);
    weight = newWeight;
  }

  boolean hasValue() {
    return count > 0;
  }

  Traced result() {
    if (failure != null)
      throw new EvaluationException(operand.aggregator() + " failed. " + failure);
    if (soFar == null) throw new EvaluationException(operand.aggregator() + " got no value.");
    return soFar;
  }

  private void add(Traced value) {
    count++;
    if (failure != null) return;
    try {
      Aggregator aggregator = operand.aggregator();
      soFar = soFar == null ? aggregator.start(value) : aggregator.combine(soFar, value, direction);
    } catch (EvaluationException e) {
      failure = e.problem();
    }
  }

  /**
   * Retractions stem from an earlier aggregate, which takes back all that it emitted before it
   * emits again. So starting afresh undoes them exactly, where subtracting or dividing would not.
   */
  private void retract() {
    Aggregator aggregator = operand.aggregator();
    if (aggregator != Aggregator.SUM && aggregator != Aggregator.PRODUCT) {
      throw new AbortException(
          aggregator
              + " cannot take a retraction. After an AGGREGATE in a subscription, use SUM or PRODUCT.");
    }
    if (--count == 0) {
      soFar = null;
      failure = null;
    }
  }
}
