package dev.tidepool.runtime.aql.plan;

import dev.tidepool.runtime.aql.value.EvaluationException;
import dev.tidepool.runtime.aql.value.Origin;
import dev.tidepool.runtime.aql.value.Traced;
import dev.tidepool.runtime.aql.value.Value;
import dev.tidepool.runtime.log.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A query: a source and its stages. As an expression it is a sub-query. */
public record Plan(From from, List<Stage> stages) implements Expression {
  private static final int STEPS_PER_SLICE = 50_000;
  private static final int STEPS_PER_BLOCK = 500;
  private static final int STEPS_PER_SUB_QUERY = 20;

  public sealed interface From {}

  /** The direction is that of its {@code ORDER}. */
  public record FromEvents(Condition condition, Optional<Direction> direction) implements From {}

  public record FromArray(List<Element> elements) implements From {}

  /** Starts the outermost query. It throws if its tag expression fails. */
  public Pipe open(Scope scope, Direction requested) {
    Stage.Setting setting = start(Signal.Row.start(scope), requested, 0);
    return through(sliced(setting.source(), scope.budget()), setting);
  }

  /** Starts the outermost query on live events. */
  public Pipe follow(Scope scope, Source events) {
    var setting = new Stage.Setting(events, Direction.UNSORTED, Signal.Row.start(scope));
    return through(sliced(events, scope.budget()), setting);
  }

  @Override
  public Traced evaluate(Signal.Row row) {
    List<Traced> results = spread(row);
    Origin origin = Origin.None.INSTANCE;
    for (Traced result : results) origin = origin.merge(result.origin());
    Value array = Value.Array.of(results.stream().map(Traced::value).toList());
    return new Traced(row.budget().checked(array), origin);
  }

  /** The results, each with its own origin. The first warning fails them all. */
  @Override
  public List<Traced> spread(Signal.Row row) {
    Budget budget = row.budget();
    budget.spend(STEPS_PER_SUB_QUERY);
    long heldBefore = budget.held();
    long keptBefore = budget.kept();
    var results = new ArrayList<Traced>();
    long weight = 0;
    try {
      Stage.Setting setting = start(row, Direction.ASCENDING, STEPS_PER_BLOCK);
      Pipe pipe = through(setting.source(), setting);
      for (Signal signal = pipe.next(); signal != Signal.Mark.END; signal = pipe.next()) {
        if (signal instanceof Signal.Warning warning)
          throw new EvaluationException(warning.message());
        if (signal instanceof Signal.Row result) {
          budget.keep(result.input().weight());
          weight += result.input().weight();
          results.add(result.input());
        }
      }
    } finally {
      budget.releaseTo(heldBefore);
      budget.keep(keptBefore - budget.kept());
    }
    budget.hold(weight);
    return results;
  }

  private Stage.Setting start(Signal.Row outer, Direction requested, int stepsPerBlock) {
    if (from instanceof FromArray array) {
      Source items = Source.of(new Emitter(array.elements, outer), true);
      return new Stage.Setting(items, Direction.UNSORTED, outer);
    }
    var events = (FromEvents) from;
    Direction direction = events.direction.or(this::impliedDirection).orElse(requested);
    Scope scope = outer.scope();
    Cursor cursor =
        scope
            .store()
            .read(
                events.condition.resolve(outer),
                direction == Direction.DESCENDING,
                () -> {
                  scope.budget().spend(stepsPerBlock);
                  scope.budget().check();
                });
    return new Stage.Setting(Source.of(cursor, scope), direction, outer);
  }

  private Optional<Direction> impliedDirection() {
    for (Stage stage : stages) {
      Optional<Direction> preferred = stage.preferredDirection();
      if (preferred.isPresent()) return preferred;
    }
    return Optional.empty();
  }

  private Pipe through(Pipe source, Stage.Setting setting) {
    Pipe pipe = from instanceof FromEvents ? metered(source, setting.outer().budget()) : source;
    for (Stage stage : stages) pipe = stage.open(pipe, setting);
    return pipe;
  }

  /** What was built for one event is garbage once the next is read. */
  private static Pipe metered(Pipe events, Budget budget) {
    long heldBefore = budget.held();
    return () -> {
      budget.releaseTo(heldBefore);
      budget.spend(1);
      return events.next();
    };
  }

  /** Gives each input a fresh allowance of steps, and the caller a turn now and then. */
  private static Pipe sliced(Pipe source, Budget budget) {
    return new Pipe() {
      private long sliceStart;

      @Override
      public Signal next() {
        budget.startInput();
        if (budget.steps() - sliceStart < STEPS_PER_SLICE) return source.next();
        sliceStart = budget.steps();
        return Signal.Mark.BUSY;
      }
    };
  }
}
