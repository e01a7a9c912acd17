package dev.tidepool.runtime.aql;

import dev.tidepool.AqlException;
import dev.tidepool.Selection;
import dev.tidepool.TagExpressions;
import dev.tidepool.runtime.aql.plan.AbortException;
import dev.tidepool.runtime.aql.plan.Budget;
import dev.tidepool.runtime.aql.plan.Scope;
import dev.tidepool.runtime.aql.syntax.Caller;
import dev.tidepool.runtime.aql.syntax.Feature;
import dev.tidepool.runtime.aql.syntax.ParsedQuery;
import dev.tidepool.runtime.aql.value.EvaluationException;
import java.util.Map;
import java.util.OptionalLong;

/** Provides {@link Where#parse}. */
public final class WhereReader implements TagExpressions {
  @Override
  public Selection read(String text) {
    // There is no caller, so appId(me) stays as it is, and Where refuses it.
    var parsed =
        ParsedQuery.ofTagExpression(text, new Caller("me", OptionalLong.empty(), Map.of()));
    if (parsed.features().contains(Feature.SUB_QUERY)) {
      throw new AqlException.BadArgument("A Where cannot hold a sub-query. Write the tag itself.");
    }
    try {
      return parsed.selection(parsed.scope(new Budget(() -> false), Scope.Store.EMPTY, Map.of()));
    } catch (EvaluationException | AbortException e) {
      throw new AqlException.BadArgument(String.valueOf(e.getMessage()));
    }
  }
}
