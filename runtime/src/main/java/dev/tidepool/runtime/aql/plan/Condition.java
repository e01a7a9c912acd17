package dev.tidepool.runtime.aql.plan;

import dev.tidepool.Selection;
import dev.tidepool.runtime.aql.value.EvaluationException;
import dev.tidepool.runtime.aql.value.Interpolation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A tag expression, whose backticks are yet to be evaluated. */
public interface Condition {
  Selection resolve(Signal.Row outer);

  record Fixed(Selection selection) implements Condition {
    @Override
    public Selection resolve(Signal.Row outer) {
      return selection;
    }
  }

  static Condition tag(Expression template) {
    return outer -> {
      String tag = Interpolation.textOf(template.evaluate(outer).value());
      try {
        return new Selection.Tagged(tag);
      } catch (IllegalArgumentException e) {
        throw new EvaluationException(String.valueOf(e.getMessage()));
      }
    };
  }

  static Condition joined(List<Condition> parts, Function<List<Selection>, Selection> join) {
    if (parts.size() == 1) return parts.get(0);
    if (parts.stream().allMatch(Fixed.class::isInstance)) {
      return new Fixed(join.apply(parts.stream().map(part -> ((Fixed) part).selection).toList()));
    }
    return outer -> {
      var resolved = new ArrayList<Selection>(parts.size());
      for (Condition part : parts) resolved.add(part.resolve(outer));
      return join.apply(resolved);
    };
  }
}
