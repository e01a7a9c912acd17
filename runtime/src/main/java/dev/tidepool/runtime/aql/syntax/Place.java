package dev.tidepool.runtime.aql.syntax;

import dev.tidepool.runtime.aql.plan.Aggregate;
import java.util.List;

/** Where an expression stands, which decides what {@code _} and aggregate operators mean. */
sealed interface Place {
  Place OUTERMOST_SOURCE = new Plain(false);
  Place WITH_INPUT = new Plain(true);

  record Plain(boolean hasInput) implements Place {}

  /** In an {@code AGGREGATE}, outside of its operators, which are collected here. */
  record AroundOperators(List<Aggregate.Operand> operands) implements Place {}
}
