package dev.tidepool.runtime.aql.plan;

import dev.tidepool.runtime.aql.value.EvaluationException;
import dev.tidepool.runtime.aql.value.Traced;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code AGGREGATE}: feeds its operators, and evaluates the expression around them at a flush. */
public record Aggregate(Expression result, List<Operand> operands) implements Stage {
  public record Operand(Aggregator aggregator, Expression argument) {}

  /** Stands for an operator's value in the surrounding expression. */
  public record ValueOf(int operand) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      return row.scope().operators().get(operand).get();
    }
  }

  @Override
  public Optional<Direction> preferredDirection() {
    if (hasOnly(Aggregator.LAST)) return Optional.of(Direction.DESCENDING);
    return hasOnly(Aggregator.FIRST) ? Optional.of(Direction.ASCENDING) : Optional.empty();
  }

  @Override
  public Pipe open(Pipe upstream, Setting setting) {
    return new Running(upstream, setting);
  }

  private boolean hasOnly(Aggregator aggregator) {
    for (Operand operand : operands) if (operand.aggregator != aggregator) return false;
    return !operands.isEmpty();
  }

  private final class Running implements Pipe {
    private final Pipe upstream;
    private final Setting setting;
    private final List<Accumulator> accumulators = new ArrayList<>();
    private final boolean mayStopEarly;
    private final Deque<Signal> waiting = new ArrayDeque<>();
    private @Nullable Signal emitted;

    Running(Pipe upstream, Setting setting) {
      this.upstream = upstream;
      this.setting = setting;
      for (Operand operand : operands)
        accumulators.add(new Accumulator(operand, setting.direction()));
      mayStopEarly =
          operands.isEmpty() || preferredDirection().equals(Optional.of(setting.direction()));
    }

    @Override
    public Signal next() {
      while (waiting.isEmpty()) {
        Signal signal = upstream.next();
        if (signal instanceof Signal.Row row) feed(row);
        else if (signal == Signal.Mark.FLUSH) flush();
        else return signal;
      }
      return waiting.remove();
    }

    private void feed(Signal.Row row) {
      boolean allHaveValues = true;
      row.budget().spend(accumulators.size());
      for (Accumulator accumulator : accumulators) {
        try {
          accumulator.feed(row);
        } catch (EvaluationException e) {
          waiting.add(new Signal.Warning(e.problem()));
        }
        allHaveValues &= accumulator.hasValue();
      }
      if (mayStopEarly && allHaveValues) setting.source().stop();
    }

    private void flush() {
      Signal current = evaluate();
      if (!current.equals(emitted)) {
        if (emitted instanceof Signal.Row old)
          waiting.add(new Signal.Row(old.input(), old.scope(), true));
        waiting.add(current);
        emitted = current;
      }
      waiting.add(Signal.Mark.FLUSH);
    }

    private Signal evaluate() {
      Scope outer = setting.outer().scope();
      var values = new ArrayList<Supplier<Traced>>(accumulators.size());
      for (Accumulator accumulator : accumulators) values.add(accumulator::result);
      try {
        Traced value = result.evaluate(Signal.Row.start(outer.withOperators(values)));
        return new Signal.Row(value, outer, false);
      } catch (EvaluationException e) {
        return new Signal.Warning(e.problem());
      }
    }
  }
}
