package dev.tidepool.runtime.aql.syntax;

import dev.tidepool.Selection;
import dev.tidepool.runtime.aql.plan.Budget;
import dev.tidepool.runtime.aql.plan.Plan;
import dev.tidepool.runtime.aql.plan.Scope;
import dev.tidepool.runtime.aql.plan.Signal;
import dev.tidepool.runtime.aql.value.Traced;
import dev.tidepool.runtime.aql.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * All that a text says.
 *
 * @param variables the parameters that its expressions use
 */
public record ParsedQuery(
    List<Pragma> pragmas, Plan plan, Set<Feature> features, Map<String, Value> variables) {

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
    return pragmas.stream().filter(pragma -> pragma.name().equals(name)).findFirst();
  }

  /** The scope that the query starts in. */
  public Scope scope(Budget budget, Scope.Store store) {
    var scope = new Scope(budget, store, null, List.of());
    for (Map.Entry<String, Value> variable : variables.entrySet()) {
      scope = scope.with(variable.getKey(), Traced.literal(variable.getValue()));
    }
    return scope;
  }

  /** What its source selects. It throws an {@link EvaluationException} if a backtick fails. */
  public Selection selection(Scope scope) {
    return ((Plan.FromEvents) plan.from()).condition().resolve(Signal.Row.start(scope));
  }
}
