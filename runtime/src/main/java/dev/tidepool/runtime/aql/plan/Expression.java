package dev.tidepool.runtime.aql.plan;

import dev.tidepool.runtime.aql.value.Encoded;
import dev.tidepool.runtime.aql.value.EvaluationException;
import dev.tidepool.runtime.aql.value.Interpolation;
import dev.tidepool.runtime.aql.value.Key;
import dev.tidepool.runtime.aql.value.MetadataFunction;
import dev.tidepool.runtime.aql.value.Operator;
import dev.tidepool.runtime.aql.value.Origin;
import dev.tidepool.runtime.aql.value.Traced;
import dev.tidepool.runtime.aql.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Evaluates to a value, or throws an {@link EvaluationException}. */
public interface Expression {
  /** {@code _}. */
  Expression INPUT = Signal.Row::input;

  Traced evaluate(Signal.Row row);

  /** What {@code ...} gives one at a time. */
  default List<Traced> spread(Signal.Row row) {
    Traced array = evaluate(row);
    List<Value> elements = array.value().elements();
    row.budget().hold((long) Value.BASE_WEIGHT * elements.size());
    var spread = new ArrayList<Traced>(elements.size());
    for (Value element : elements) spread.add(array.with(element));
    return spread;
  }

  record Constant(Traced value) implements Expression {
    public Constant(Value value) {
      this(Traced.literal(value));
    }

    @Override
    public Traced evaluate(Signal.Row row) {
      return value;
    }
  }

  record Variable(String name) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      return row.scope().get(name);
    }
  }

  /** Parses, but never has a value. */
  record Failing(String problem) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      throw new EvaluationException(problem);
    }
  }

  record Not(Expression operand, int times) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      Traced truth = operand.evaluate(row);
      return truth.with(Value.of(truth.value().isTrue() == (times % 2 == 0)));
    }
  }

  /** Operands with an operator between each two, grouped to the left. */
  record Chain(List<Expression> operands, List<Operator> operators) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      Traced left = operands.get(0).evaluate(row);
      Value value = left.value();
      Origin origin = left.origin();
      row.budget().spend(operators.size());
      for (int i = 0; i < operators.size(); i++) {
        Traced right = operands.get(i + 1).evaluate(row);
        value = operators.get(i).apply(value, right.value());
        origin = origin.merge(right.origin());
      }
      return new Traced(value, origin);
    }
  }

  /** {@code a ?? b ?? c}. */
  record Alternatives(List<Expression> choices) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      int last = choices.size() - 1;
      for (int i = 0; i < last; i++) {
        Traced value = attempt(choices.get(i), row);
        if (value != null) return value;
      }
      return choices.get(last).evaluate(row);
    }
  }

  record IsDefined(Expression operand) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      return Traced.literal(Value.of(attempt(operand, row) != null));
    }
  }

  /** Conditions and their branches, in turns. */
  record Cases(List<Expression> parts) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      for (int i = 0; i < parts.size(); i += 2) {
        Traced condition = attempt(parts.get(i), row);
        if (condition != null && condition.value().equals(Value.Bool.TRUE)) {
          return parts.get(i + 1).evaluate(row);
        }
      }
      throw new EvaluationException("No CASE has a condition that is TRUE.");
    }
  }

  record Lookup(Expression target, List<Function<Signal.Row, Key>> path) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      Traced whole = target.evaluate(row);
      Value value = whole.value();
      row.budget().spend(path.size());
      for (int i = 0; i < path.size(); i++) value = path.get(i).apply(row).in(value);
      // What is taken out of a payload is a copy.
      if (whole.value() instanceof Encoded) row.budget().hold(value.weight());
      return whole.with(value);
    }
  }

  record MetadataOf(MetadataFunction function, Expression variable) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      Traced subject = variable.evaluate(row);
      Value answer = function.apply(subject.origin());
      row.budget().hold(answer.weight());
      return subject.with(answer);
    }
  }

  record Template(List<Expression> pieces) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      var text = new StringBuilder();
      Origin origin = Origin.None.INSTANCE;
      for (Expression piece : pieces) {
        Traced part = piece.evaluate(row);
        String written = Interpolation.textOf(part.value());
        row.budget().hold(2L * (Value.BASE_WEIGHT + written.length()));
        text.append(written);
        origin = origin.merge(part.origin());
      }
      return new Traced(new Value.Text(text.toString()), origin);
    }
  }

  record ArrayOf(List<Element> elements) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      var parts = new ArrayList<Value>(elements.size());
      Origin origin = Origin.None.INSTANCE;
      for (Element element : elements) {
        Traced part = element.expression().evaluate(row);
        List<Value> values = element.isSpread() ? part.value().elements() : List.of(part.value());
        row.budget().hold(Value.BASE_WEIGHT * (1L + values.size()));
        parts.addAll(values);
        origin = origin.merge(part.origin());
      }
      return new Traced(row.budget().checked(Value.Array.of(parts)), origin);
    }
  }

  record ObjectOf(List<Expression> keys, List<Expression> values) implements Expression {
    @Override
    public Traced evaluate(Signal.Row row) {
      row.budget().hold(2L * Value.BASE_WEIGHT * keys.size());
      var entries = new LinkedHashMap<Value, Value>();
      Origin origin = Origin.None.INSTANCE;
      for (int i = 0; i < keys.size(); i++) {
        Traced key = keys.get(i).evaluate(row);
        Traced value = values.get(i).evaluate(row);
        entries.put(Key.checked(key.value()), value.value());
        origin = origin.merge(key.origin()).merge(value.origin());
      }
      return new Traced(row.budget().checked(Value.Fields.of(entries)), origin);
    }
  }

  private static @Nullable Traced attempt(Expression expression, Signal.Row row) {
    row.budget().spend(1);
    try {
      return expression.evaluate(row);
    } catch (EvaluationException e) {
      row.budget().spend(20); // Throwing takes about that long.
      return null;
    }
  }
}
