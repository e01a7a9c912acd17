package dev.tidepool.runtime.aql.plan;

import dev.tidepool.runtime.aql.value.Encoded;
import dev.tidepool.runtime.aql.value.EvaluationException;
import dev.tidepool.runtime.aql.value.Origin;
import dev.tidepool.runtime.aql.value.Traced;
import dev.tidepool.runtime.log.Cursor;
import dev.tidepool.runtime.log.StoredEvent;

/** The start of a pipeline. Once stopped it reads nothing more, but still flushes. */
public abstract class Source implements Pipe {
  private boolean stopped;

  protected final boolean isStopped() {
    return stopped;
  }

  final void stop() {
    stopped = true;
  }

  /** An event as an input. */
  protected static Signal rowOf(StoredEvent event, Scope scope) {
    try {
      var input = new Traced(Encoded.read(event.payload()), new Origin.Single(event.meta()));
      return new Signal.Row(input, scope, false);
    } catch (EvaluationException e) {
      return new Signal.Warning(e.problem());
    }
  }

  static Source of(Cursor events, Scope scope) {
    return of(
        () -> {
          StoredEvent event = events.next();
          return event == null ? Signal.Mark.END : rowOf(event, scope);
        },
        false);
  }

  /** The items, and then a flush, unless a warning ends it without one. */
  static Source of(Pipe items, boolean endsAtWarning) {
    return new Source() {
      private boolean ended;

      @Override
      public Signal next() {
        if (ended) return Signal.Mark.END;
        Signal item = isStopped() ? Signal.Mark.END : items.next();
        ended = item == Signal.Mark.END || (endsAtWarning && item instanceof Signal.Warning);
        return item == Signal.Mark.END ? Signal.Mark.FLUSH : item;
      }
    };
  }
}
