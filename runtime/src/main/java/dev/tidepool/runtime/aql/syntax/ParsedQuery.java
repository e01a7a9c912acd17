package dev.tidepool.runtime.aql.syntax;

import dev.tidepool.AqlException;
import dev.tidepool.Selection;
import dev.tidepool.runtime.aql.plan.Budget;
import dev.tidepool.runtime.aql.plan.Plan;
import dev.tidepool.runtime.aql.plan.Scope;
import dev.tidepool.runtime.aql.plan.Signal;
import dev.tidepool.runtime.aql.value.Traced;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a text says.
 *
 * @param names those that its expressions use, and that a parameter may give a value
 * @param builtIn the parameters whose values are part of the plan
 * @param isReusable whether the plan holds neither such a value nor the time
 */
public record ParsedQuery(
    List<Pragma> pragmas,
    Plan plan,
    Set<Feature> features,
    Set<String> names,
    Set<String> builtIn,
    boolean isReusable) {

  /** Throws an {@link AqlException}, and nothing else, whatever the text. */
  public static ParsedQuery of(String text, Caller caller) {
    AqlParser.WholeQueryContext whole = new StrictParser(text).wholeQuery();
    var builder = new PlanBuilder(caller);
    Plan plan = builder.query(whole.query(), Place.OUTERMOST_SOURCE);
    return builder.finish(whole.pragmas.stream().map(Pragma::of).toList(), plan);
  }

  /** The query that reads what a lone tag expression selects. */
  public static ParsedQuery ofTagExpression(String text, Caller caller) {
    AqlParser.AnyOfContext tags = new StrictParser(text).wholeTags().anyOf();
    var builder = new PlanBuilder(caller);
    var from =
        new Plan.FromEvents(builder.condition(tags, Place.OUTERMOST_SOURCE), Optional.empty());
    return builder.finish(List.of(), new Plan(from, List.of()));
  }

  public Optional<Pragma> pragma(String name) {
    for (Pragma pragma : pragmas) if (pragma.name().equals(name)) return Optional.of(pragma);
    return Optional.empty();
  }

  /**
   * The scope that the query starts in. A parameter that the text lacks is refused as a slip, which
   * would otherwise show as a warning or not at all.
   */
  public Scope scope(
      Budget budget, Scope.Store store, Map<String, ? extends @Nullable Object> parameters) {
    var scope = new Scope(budget, store, null, List.of());
    for (var parameter : parameters.entrySet()) {
      String name = parameter.getKey();
      if (names.contains(name)) {
        scope = scope.with(name, Traced.literal(Parameters.valueOf(name, parameter.getValue())));
      } else if (!builtIn.contains(name)) {
        throw new AqlException.BadArgument("The query does not use the parameter '" + name + "'.");
      }
    }
    return scope;
  }

  /** What its source selects. It throws an {@link EvaluationException} if a backtick fails. */
  public Selection selection(Scope scope) {
    return ((Plan.FromEvents) plan.from()).condition().resolve(Signal.Row.start(scope));
  }
}
