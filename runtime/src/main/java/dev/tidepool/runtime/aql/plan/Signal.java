package dev.tidepool.runtime.aql.plan;

import dev.tidepool.runtime.aql.value.Traced;
import dev.tidepool.runtime.aql.value.Value;

/** What passes from stage to stage. */
public sealed interface Signal {
  /** An input, with the variables that were bound on its way. */
  record Row(Traced input, Scope scope, boolean retracted) implements Signal {
    /** The row that a query's own source sees, which has no input. */
    public static Row start(Scope scope) {
      return new Row(Traced.literal(Value.Null.INSTANCE), scope, false);
    }

    Row with(Traced other) {
      return new Row(other, scope, retracted);
    }

    Budget budget() {
      return scope.budget();
    }
  }

  record Warning(String message) implements Signal {}

  enum Mark implements Signal {
    /** A slice of work is done. */
    BUSY,
    /** The stored events, or a burst of live ones, are through. Aggregates now emit. */
    FLUSH,
    /** There are no live events for now. */
    IDLE,
    END
  }
}
