package dev.tidepool.runtime.aql.plan;

import dev.tidepool.Selection;
import dev.tidepool.runtime.aql.value.EvaluationException;
import dev.tidepool.runtime.aql.value.Traced;
import dev.tidepool.runtime.log.Cursor;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an expression can see.
 *
 * @param variables the latest binding, or null if there is none
 * @param operators the values of the operators of the aggregate that is being evaluated
 */
public record Scope(
    Budget budget, Store store, @Nullable Binding variables, List<Supplier<Traced>> operators) {
  /** The events that a query and its sub-queries read. */
  public interface Store {
    Store EMPTY = (selection, descending, check) -> () -> null;

    /** The check runs before each block of events is read. */
    Cursor read(Selection selection, boolean descending, Runnable check);
  }

  public record Binding(String name, Traced value, @Nullable Binding earlier) {}

  public Scope with(String name, Traced value) {
    return new Scope(budget, store, new Binding(name, value, variables), operators);
  }

  Scope withOperators(List<Supplier<Traced>> values) {
    return new Scope(budget, store, variables, values);
  }

  Traced get(String name) {
    for (Binding binding = variables; binding != null; binding = binding.earlier) {
      if (binding.name.equals(name)) return binding.value;
    }
    throw new EvaluationException(
        "The name " + EvaluationException.quoted(name) + " is not bound here.");
  }
}
