package dev.tidepool.runtime.aql.plan;

import dev.tidepool.runtime.aql.value.EvaluationException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One step of a query. Warnings and marks pass through it. */
public interface Stage {
  /**
   * What a stage knows of the pipeline that it is in.
   *
   * @param outer the row that the query was started from
   */
  record Setting(Source source, Direction direction, Signal.Row outer) {}

  Pipe open(Pipe upstream, Setting setting);

  /** The reading order that would let it finish soonest. */
  default Optional<Direction> preferredDirection() {
    return Optional.empty();
  }

  record Filter(Expression condition) implements Stage {
    @Override
    public Pipe open(Pipe upstream, Setting setting) {
      return eachRow(upstream, row -> condition.evaluate(row).value().isTrue() ? row : null);
    }
  }

  record Let(String name, Expression value) implements Stage {
    @Override
    public Pipe open(Pipe upstream, Setting setting) {
      return eachRow(
          upstream,
          row ->
              new Signal.Row(
                  row.input(), row.scope().with(name, value.evaluate(row)), row.retracted()));
    }
  }

  record Select(List<Element> elements) implements Stage {
    @Override
    public Pipe open(Pipe upstream, Setting setting) {
      return new Pipe() {
        private Pipe values = () -> Signal.Mark.END;

        @Override
        public Signal next() {
          for (Signal value = values.next(); ; value = values.next()) {
            if (value != Signal.Mark.END) return value;
            values = () -> Signal.Mark.END;
            Signal signal = upstream.next();
            if (!(signal instanceof Signal.Row row)) return signal;
            values = new Emitter(elements, row);
          }
        }
      };
    }
  }

  record Limit(long count) implements Stage {
    @Override
    public Pipe open(Pipe upstream, Setting setting) {
      return eachRow(
          upstream,
          new Action() {
            private long left = count;

            @Override
            public @Nullable Signal apply(Signal.Row row) {
              if (left == 0 && row.retracted()) {
                throw new AbortException("A full LIMIT cannot take a retraction.");
              }
              if (left == 0) return null;
              left += row.retracted() ? 1 : -1;
              if (left == 0) setting.source().stop();
              return row;
            }
          });
    }
  }

  interface Action {
    /** Null drops the row. */
    @Nullable Signal apply(Signal.Row row);
  }

  private static Pipe eachRow(Pipe upstream, Action action) {
    return () -> {
      while (true) {
        Signal signal = upstream.next();
        if (!(signal instanceof Signal.Row row)) return signal;
        try {
          Signal result = action.apply(row);
          if (result != null) return result;
        } catch (EvaluationException e) {
          return new Signal.Warning(e.problem());
        }
      }
    };
  }
}
